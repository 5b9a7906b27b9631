import { entryOf } from "@/lib/model/collections";
import type { DatasetFact, LineageFact, Naming } from "./facts";

/** All that a run's events say of one dataset. */
export interface MergedDataset extends Naming {
  aliases: Set<string>;
  isInput: boolean;
  isOutput: boolean;
  /** Oldest first. */
  mentions: DatasetFact[];
}

/** The datasets of one run. Events name a table by its path, and only some of them say which table that is. */
export class RunDatasets {
  private readonly tableAt = new Map<string, Naming>();
  private readonly byName = new Map<string, MergedDataset>();

  /** The facts come oldest first. */
  constructor(facts: LineageFact[]) {
    for (const { name, shortName, tables, locations } of facts.flatMap((fact) => [...fact.inputs, ...fact.outputs])) {
      const table = tables?.[0];
      if (table) this.tableAt.set(name, table);
      for (const location of locations ?? []) this.tableAt.set(location, table ?? { name, shortName });
    }
    for (const { inputs, outputs } of facts) {
      for (const input of inputs) this.mention(input).isInput = true;
      for (const output of outputs) this.mention(output).isOutput = true;
    }
  }

  private mention(fact: DatasetFact): MergedDataset {
    const dataset = this.get(fact);
    dataset.mentions.push(fact);
    for (const alias of [...(fact.tables ?? []).map((table) => table.name), ...(fact.locations ?? [])]) {
      if (alias !== dataset.name) dataset.aliases.add(alias);
    }
    for (const source of fact.sources ?? []) this.get(source);
    return dataset;
  }

  get(naming: Naming): MergedDataset {
    const { name, shortName } = this.tableAt.get(naming.name) ?? naming;
    const dataset = entryOf(this.byName, name, () => {
      return { name, shortName, aliases: new Set<string>(), isInput: false, isOutput: false, mentions: [] };
    });
    if (naming.name !== name) dataset.aliases.add(naming.name);
    return dataset;
  }

  list(): MergedDataset[] {
    return [...this.byName.values()];
  }
}

/** A later event replaces what an earlier one said. Row counts are never added up. */
export function latest<Field extends keyof DatasetFact>(
  dataset: MergedDataset,
  field: Field,
): DatasetFact[Field] | undefined {
  return dataset.mentions.findLast((mention) => mention[field] !== undefined)?.[field];
}
