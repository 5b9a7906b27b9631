// Two sides and the user's choices, as the columns that the statements work on.
import { known } from "@/lib/model/collections";
import { type Both, both, type DiffColumn, type SideName } from "@/lib/model/diff/schema";
import { describeTolerance, type Tolerance, type Tolerances } from "@/lib/model/diff/tolerance";
import { SluiceError } from "@/lib/model/errors";
import { commonName, type SideColumn } from "./columns";
import type { DiffDialect } from "./dialects";
import type { Match, Matching } from "./match";
import { type Nearness, nearnessOf } from "./nearness";
import { type Operands, operandsOf } from "./operands";
import type { Side } from "./side";

/** A column that both sides have. */
export interface Pair extends Nearness {
  name: string;
  /** Its name in the statements. Its rest and its text have suffixes. */
  alias: string;
  columns: Both<SideColumn>;
  operands: Operands;
  isKey: boolean;
  /** Otherwise none of its values leaves the statement. */
  isShown: boolean;
}

export interface Plan {
  dialect: DiffDialect;
  sides: Both<Side>;
  keys: Pair[];
  values: Pair[];
  /** Every chosen column, with nothing counted yet. */
  columns: DiffColumn[];
  examples: number;
}

export interface PlanChoices {
  tolerances: Tolerances;
  /** The columns whose values may be in examples. */
  shown: string[];
  examples: number;
}

function changeOf({ a, b }: Both<SideColumn | undefined>): DiffColumn["change"] {
  if (!a || !b) return a ? "onlyA" : "onlyB";
  if (a.declared === null || b.declared === null) return null;
  if (a.kind !== b.kind) return "kind";
  if (a.name.toLowerCase() !== b.name.toLowerCase()) return "renamed";
  return commonName(a.declared) === commonName(b.declared) ? null : "type";
}

/** The part of a tolerance that means something for a column. */
function fitting({ scale }: Operands, { absolute, percent, seconds }: Tolerance): Tolerance {
  const positive = (amount?: string): string | undefined => (Number(amount) > 0 ? amount : undefined);
  if (scale === "instant") return { seconds: positive(seconds) };
  return scale ? { absolute: positive(absolute), percent: positive(percent) } : {};
}

function refuseMisfit(name: string, { seconds, absolute, percent }: Tolerance, pair: Pair | undefined): void {
  const scale = pair?.operands.scale;
  const isNumber = scale === "exact" || scale === "double";
  const faults: [unknown, string][] = [
    [!pair, "is part of the key, is left out or is on one side only, so its values are not compared"],
    [seconds && scale !== "instant", "is not a timestamp on both sides"],
    [(absolute ?? percent) && scale === "instant", "is a timestamp, so its tolerance needs a unit, like 1ms or 2s"],
    [(absolute ?? percent) && !isNumber, "is not a number on both sides"],
  ];
  const fault = faults.find(([applies]) => applies)?.[1];
  if (fault) throw new SluiceError("invalid", `--tolerance: ${name} ${fault}.`);
}

export function planDiff(dialect: DiffDialect, sides: Both<Side>, matching: Matching, choices: PlanChoices): Plan {
  const { key, chosen } = matching;
  const own = choices.tolerances.columns;
  const byName = both((side) => new Map(sides[side].columns.map((column) => [column.name, column])));
  const columnIn = (match: Match, side: SideName): SideColumn | undefined => {
    const name = match[side];
    return name === undefined ? undefined : byName[side].get(name);
  };
  const blursEmpty = Boolean(sides.a.blursEmpty || sides.b.blursEmpty);
  const pairs = new Map<string, Pair>();

  const columns = chosen.map((match, index): DiffColumn => {
    const { name } = match;
    const { a, b } = both((side) => columnIn(match, side));
    let tolerance: Tolerance = {};
    if (a && b) {
      const isKey = key.includes(name);
      const operands = operandsOf(dialect, { a, b }, { blursEmpty, isKey });
      if (!isKey) tolerance = fitting(operands, own.get(name) ?? choices.tolerances.all);
      const isShown = choices.examples > 0 && choices.shown.includes(name);
      const nearness = nearnessOf(dialect, { a, b }, operands, tolerance);
      pairs.set(name, { name, alias: `c${index}`, columns: { a, b }, operands, isKey, isShown, ...nearness });
    }
    return {
      name,
      nameInB: a && b && a.name !== b.name ? b.name : null,
      typeA: a?.declared ?? null,
      typeB: b?.declared ?? null,
      change: changeOf({ a, b }),
      tolerance: describeTolerance(tolerance) || null,
      mismatches: 0,
      nullInA: 0,
      nullInB: 0,
      tolerated: 0,
      largestGap: null,
      examples: [],
    };
  });
  for (const [name, tolerance] of own) refuseMisfit(name, tolerance, key.includes(name) ? undefined : pairs.get(name));
  const values = [...pairs.values()].filter(({ isKey }) => !isKey);
  return { dialect, sides, keys: key.map((name) => known(pairs, name)), values, columns, examples: choices.examples };
}
