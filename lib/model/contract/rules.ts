// A contract as the flat list of checks that it makes. Engines evaluate these, and the server declares them.
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { Action, Kind } from "@/lib/model/vocabulary";
import { BOUND_NAMES, type BoundName } from "./bounds";
import { type Column, type Contract, type Expectation, type Failures, modeOf, type Reconciliation } from "./schema";
import type { Source } from "./source";
import type { ColumnType, Tolerance } from "./values";

export { MALFORMED_TEXT };
export const WELL_FORMED = "well_formed";

export type Shorthands = Pick<Column, (typeof SHORTHAND_NAMES)[number]>;

export type Test =
  | { test: "wellFormed" }
  | { test: "schema"; fault: "missing" | "extra" | "retyped" }
  | { test: "type"; column: string; type: ColumnType }
  | ({ test: "values"; column: string } & Shorthands)
  | { test: "condition"; condition: string }
  | { test: "unique"; columns: string[]; isKey?: boolean }
  | { test: "references"; columns: string[]; source: Source; theirColumns: string[] }
  | { test: "query"; query: string }
  | ({ test: "measure"; measure: string } & Pick<Expectation, BoundName | "outside">)
  | { test: "rowCount"; min?: number; max?: number }
  | { test: "freshness"; column: string; within: number }
  | { test: "dropRate"; max: number }
  | { test: "reconcile"; reconciliation: Reconciliation };

export type Rule = Test & {
  name: string;
  kind: Kind;
  action: Action;
  column?: string;
  description?: string;
  where?: string;
  tolerate?: Tolerance;
  failures?: Failures;
};

export type RuleOf<Name extends Test["test"]> = Extract<Rule, { test: Name }>;

export const SHORTHAND_NAMES = [
  "required",
  "allowed",
  "forbidden",
  ...BOUND_NAMES,
  "multipleOf",
  "pattern",
  "minLength",
  "maxLength",
] as const;

function referenceTest(columns: string[], { column, ...source }: NonNullable<Column["references"]>): Test {
  return { test: "references", columns, source, theirColumns: column ?? columns };
}

function columnRules(column: string, declared: Column, inKey: boolean): Rule[] {
  const { type, required, unique, references } = declared;
  const { allowed, forbidden, min, max, above, below, multipleOf, pattern, minLength, maxLength } = declared;
  const rule = (suffix: string, kind: Kind, action: Action, test: Test): Rule => ({
    name: `${column}_${suffix}`,
    kind,
    action,
    column,
    ...test,
  });
  const action = declared.action ?? "warn";
  const values = (suffix: string, shorthands: Shorthands): Rule[] =>
    Object.values(shorthands).some((value) => value !== undefined)
      ? [rule(suffix, "validity", action, { test: "values", column, ...shorthands })]
      : [];
  // A value that does not fit cannot be published, so a type never only warns.
  const removal = action === "warn" ? "quarantine" : action;
  return [
    ...(type && type !== "text" ? [rule("type", "validity", removal, { test: "type", column, type })] : []),
    ...(required || inKey
      ? [
          rule("required", "completeness", inKey ? removal : (declared.action ?? "quarantine"), {
            test: "values",
            column,
            required: true,
          }),
        ]
      : []),
    ...values("allowed", { allowed, forbidden }),
    ...values("range", { min, max, above, below, multipleOf }),
    ...values("pattern", { pattern }),
    ...values("length", { minLength, maxLength }),
    ...(unique ? [rule("unique", "uniqueness", action, { test: "unique", columns: [column] })] : []),
    ...(references ? [rule("reference", "consistency", action, referenceTest([column], references))] : []),
  ];
}

function expectationRule(expectation: Expectation): Rule {
  const { name, action, description, where, tolerate, failures, condition, unique, references, query } = expectation;
  const { measure, min, max, above, below, outside } = expectation;
  const columns = unique ?? expectation.column ?? [];
  const column = columns.length === 1 ? columns[0] : undefined;
  const rule = (kind: Kind, test: Test): Rule => ({
    name,
    kind: expectation.kind ?? kind,
    action,
    column,
    description,
    where,
    tolerate,
    failures,
    ...test,
  });
  if (condition) return rule("validity", { test: "condition", condition });
  if (unique) return rule("uniqueness", { test: "unique", columns });
  if (references) return rule("consistency", referenceTest(columns, references));
  if (query) return rule("consistency", { test: "query", query });
  if (measure) return rule("accuracy", { test: "measure", measure, min, max, above, below, outside });
  const shorthands: Shorthands = Object.fromEntries(SHORTHAND_NAMES.map((key) => [key, expectation[key]]));
  return rule(expectation.required ? "completeness" : "validity", {
    test: "values",
    column: column ?? "",
    ...shorthands,
  });
}

function schemaRules({ columns, schema }: Contract): Rule[] {
  if (Object.keys(columns).length === 0) return [];
  return (["missing", "extra", "retyped"] as const).flatMap((fault): Rule[] => {
    const action = schema[fault];
    return action === "ignore"
      ? []
      : [{ name: `no_${fault}_columns`, kind: "consistency", action, test: "schema", fault }];
  });
}

/** The declared columns, and those of the key. */
export function columnsOf({ columns, key = [] }: Contract): Map<string, Column> {
  const onlyInKey = key.filter((name) => !Object.hasOwn(columns, name)).map((name): [string, Column] => [name, {}]);
  return new Map([...onlyInKey, ...Object.entries(columns)]);
}

export function rulesOf(contract: Contract): Rule[] {
  const { key, rowCount, freshness, maxDropRate } = contract;
  const rules: (Rule | false | undefined)[] = [
    { name: WELL_FORMED, kind: "validity", action: "quarantine", test: "wellFormed" },
    ...schemaRules(contract),
    ...[...columnsOf(contract)].flatMap(([name, column]) => columnRules(name, column, key?.includes(name) ?? false)),
    key && {
      name: "unique_key",
      kind: "uniqueness",
      action: "quarantine",
      column: key.length === 1 ? key[0] : undefined,
      test: "unique",
      columns: key,
      isKey: true,
    },
    ...contract.expectations.map(expectationRule),
    rowCount && { name: "row_count", kind: "completeness", test: "rowCount", ...rowCount },
    freshness && { name: "freshness", kind: "freshness", test: "freshness", ...freshness },
    maxDropRate !== undefined &&
      modeOf(contract) === "load" && {
        name: "drop_rate",
        kind: "completeness",
        action: "fail",
        test: "dropRate",
        max: maxDropRate,
      },
    ...contract.reconcile.map((reconciliation): Rule => {
      const { name, action, description } = reconciliation;
      return { name, kind: "accuracy", action, description, test: "reconcile", reconciliation };
    }),
  ];
  return rules.filter((rule): rule is Rule => Boolean(rule));
}
