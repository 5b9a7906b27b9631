import type { RowValues } from "@/lib/model/masking";
import type { QuarantineState } from "@/lib/model/vocabulary";
import { BLOCK_ROWS, type BlockStanding, type Original, stateIn, type Work, withEdits } from "./row";

export interface BlockHead {
  id: number;
  datasetId: number;
  runId: number;
  at: number;
  standing: BlockStanding;
  asideAt: number | null;
}

/** Most of a block's rows have had the same things done to them, so each different Work is written once. */
export function packWorks(works: readonly Work[]): string {
  const byText = new Map<string, number>();
  const byIdentity = new Map<Work, number>();
  const positions = works.map((work) => {
    let position = byIdentity.get(work);
    if (position !== undefined) return position;
    const text = JSON.stringify(work);
    position = byText.get(text) ?? byText.size;
    byText.set(text, position);
    byIdentity.set(work, position);
    return position;
  });
  return `[[${[...byText.keys()].join()}],[${positions.join()}]]`;
}

export function unpackWorks(packed: string): Work[] {
  const [distinct, positions]: [Work[], number[]] = JSON.parse(packed);
  return positions.map((position) => distinct[position] as Work);
}

const NO_VALUES: Original = { values: {} };

export class Row {
  constructor(
    readonly block: Block,
    readonly position: number,
  ) {}

  get id(): number {
    return this.block.head.id * BLOCK_ROWS + this.position;
  }

  get work(): Work {
    return this.block.works[this.position] as Work;
  }

  get state(): QuarantineState {
    return stateIn(this.block.head.standing, this.work.state);
  }

  get original(): Original {
    return this.block.originals[this.position] ?? NO_VALUES;
  }

  /** After repairs, and with nothing masked. */
  get values(): RowValues {
    return withEdits(this.original.values, this.work.edits);
  }
}

/** Some rows of one run, in memory. Changes are kept here until it is saved. */
export class Block {
  isChanged = false;
  valuesChanged = false;
  originalsChanged = false;

  constructor(
    readonly head: BlockHead,
    readonly works: Work[],
    /** As JSON until something needs them, which a change of state does not. */
    private stored: string | (Original | null)[],
  ) {}

  get originals(): (Original | null)[] {
    if (typeof this.stored === "string") this.stored = JSON.parse(this.stored) as Original[];
    return this.stored;
  }

  /** With those that are erased. */
  get allRows(): Row[] {
    return this.works.map((_, position) => new Row(this, position));
  }

  get rows(): Row[] {
    return this.allRows.filter(({ work }) => work.erased === undefined);
  }

  append(work: Work, original: Original): void {
    this.originals[this.works.push(work) - 1] = original;
    this.isChanged = this.valuesChanged = this.originalsChanged = true;
  }

  change({ position, work: before }: Row, work: Work): void {
    this.works[position] = work;
    this.isChanged = true;
    if (work.edits !== before.edits) this.valuesChanged = true;
    if (work.erased === undefined) return;
    this.originals[position] = null;
    this.valuesChanged = this.originalsChanged = true;
  }
}
