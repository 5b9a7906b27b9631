// Rules that a profile shows the data to keep. Each rests on all the rows, never on a sample, so it passes on them.
import { authoredSql, wordsIn } from "@/lib/engine/plan";
import { quoteName } from "@/lib/engine/sql";
import { compareText, groupBy } from "@/lib/model/collections";
import { isBounded } from "@/lib/model/contract/bounds";
import { columnKey } from "@/lib/model/contract/faults";
import { inline } from "@/lib/model/contract/inline";
import { type Rule, rulesOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { isFixedSet, isIdentifierName, isIdName, personalKindOfSet } from "@/lib/model/profile/kept-rules";
import { expressionOf } from "@/lib/model/profile/patterns";
import { roleOf } from "@/lib/model/profile/role";
import { roundUp } from "@/lib/model/profile/scale";
import { type ColumnProfile, filledIn, isComplete, type Part, type Values } from "@/lib/model/profile/schema";
import type { Suggestions } from "@/lib/model/views/profiles";

type Topic = "required" | "unique" | "allowed" | "pattern" | "length" | "range" | "mean";

interface Candidate {
  topic: Topic;
  suffix: string;
  rule: object;
  because: string;
  /** More likely to warn of nothing, so only worth it where the data is important. */
  isStrict?: boolean;
}

/** Fewer rows keep many rules by chance. */
const LEAST_ROWS = 20;
const MOSTLY_FILLED = 0.9;
const LONGEST_NAME = 200;

function fromCounts(column: ColumnProfile, rows: number): (Candidate | false)[] {
  const { name, nulls, distinct, distinctIsEstimate } = column;
  const tolerated = Math.ceil(Math.max(1, (200 * nulls) / rows));
  return [
    nulls === 0 && {
      topic: "required",
      suffix: "required",
      rule: { column: name, required: true },
      because: `All ${formatCount(rows)} rows have a value.`,
    },
    nulls > 0 &&
      nulls <= rows * (1 - MOSTLY_FILLED) && {
        topic: "required",
        suffix: "mostly_filled",
        rule: { column: name, required: true, tolerate: `${tolerated}%` },
        because: `${formatRate(nulls / rows)} of the rows have no value.`,
        isStrict: true,
      },
    isIdentifierName(name) &&
      !distinctIsEstimate &&
      distinct === rows - nulls &&
      distinct >= LEAST_ROWS && {
        topic: "unique",
        suffix: "unique",
        rule: { unique: name },
        because: `None of its ${formatCount(distinct)} values repeats.`,
      },
  ];
}

function fromText({ name }: ColumnProfile, values: Values, filled: number): (Candidate | false)[] {
  const allowed = values.top.map(({ value }) => value).sort(compareText);
  const isSet = !values.sampled && isComplete(values.top, values) && isFixedSet(allowed, filled);
  if (isSet && !isIdName(name) && !personalKindOfSet(name, allowed) && !/\p{C}/u.test(allowed.join(""))) {
    const because = `It holds only these ${allowed.length} values.`;
    return [{ topic: "allowed", suffix: "allowed", rule: { column: name, allowed }, because }];
  }
  const [{ value: look = "" } = {}] = values.patterns ?? [];
  const pattern = values.hasOnePattern && expressionOf(look);
  if (pattern)
    return [
      {
        topic: "pattern",
        suffix: "pattern",
        rule: { column: name, pattern },
        because: `Every value has the pattern ${look}.`,
      },
    ];
  const { maxLength } = values;
  return [
    !!maxLength && {
      topic: "length",
      suffix: "length",
      rule: { column: name, maxLength: roundUp(maxLength * 2) },
      because: `Its longest value has ${counted(maxLength, "character")}.`,
      isStrict: true,
    },
  ];
}

function fromNumbers({ name }: ColumnProfile, { min, max, mean }: Values): (Candidate | false)[] {
  const [top, average] = [Number(max), Number(mean)];
  const isPositive = Number(min) >= 0 && !min?.startsWith("-");
  const isModest = top > 1e-6 && top < 1e15;
  const [low, high] = [average / 2, average * 2].map((bound) => Number(bound.toPrecision(2)));
  return [
    isPositive && {
      topic: "range",
      suffix: "not_negative",
      rule: { column: name, min: 0 },
      because: `Its least value is ${min}.`,
    },
    isModest && {
      topic: "range",
      suffix: "not_too_large",
      rule: { column: name, max: isPositive && top <= 1 ? 1 : roundUp(top * 2) },
      because: `Its greatest value is ${max}.`,
      isStrict: true,
    },
    isPositive &&
      isModest &&
      average > 1e-6 && {
        topic: "mean",
        suffix: "usual_mean",
        rule: { measure: `avg(${/^[a-z]+(_[a-z\d]+)+$/.test(name) ? name : quoteName(name)})`, min: low, max: high },
        because: `Its mean is ${mean}.`,
        isStrict: true,
      },
  ];
}

function candidatesFor(column: ColumnProfile, rows: number): Candidate[] {
  const { kind, values, nonFinite, misfits } = column;
  const [seen, filled] = [{ ...column, rows }, filledIn(column, rows)];
  const role = roleOf(seen, seen, false);
  const candidates = fromCounts(column, rows);
  if (values && filled >= LEAST_ROWS && nonFinite + misfits === 0) {
    if (role === "measure") candidates.push(...fromNumbers(column, values));
    if (kind === "text" && role !== "time") candidates.push(...fromText(column, values, filled));
  }
  return candidates.filter((candidate) => candidate !== false);
}

/** The key of the one column that a rule is about on every row, if there is such a column. */
function subjectOf(rule: Rule, keys: Set<string>): string | undefined {
  if (rule.where !== undefined) return undefined;
  const named = new Set(
    [rule.column ?? "", ...wordsIn(authoredSql(rule))].map(columnKey).filter((word) => keys.has(word)),
  );
  return named.size === 1 ? [...named][0] : undefined;
}

/** What a rule already says of its column. A condition may say anything of the values. */
function topicsOf(rule: Rule): (Topic | false | undefined)[] {
  if (rule.test === "measure") return ["mean"];
  if (rule.test === "condition") return ["required", "allowed", "pattern", "length", "range"];
  if (rule.test === "unique") return ["unique"];
  if (rule.test === "references") return ["allowed", "pattern", "length"];
  if (rule.test !== "values") return [];
  const hasForm = rule.allowed !== undefined || rule.pattern !== undefined;
  return [
    rule.required && "required",
    (isBounded(rule) || rule.allowed) && "range",
    hasForm && "allowed",
    hasForm && "pattern",
    (hasForm || rule.maxLength !== undefined) && "length",
  ];
}

export function suggestRules({ rows, columns }: Part, contract: Contract | undefined, important: boolean): Suggestions {
  const rules = contract ? rulesOf(contract) : [];
  const taken = new Set(rules.map(({ name }) => name));
  const allKeys = new Set(columns.map(({ name }) => columnKey(name)));
  const rulesOn = groupBy(rules, (rule) => subjectOf(rule, allKeys));
  const nameable = columns.filter(
    ({ name }) => rows >= LEAST_ROWS && name.length <= LONGEST_NAME && /^\S(.*\S)?$/.test(name),
  );
  const items = nameable.flatMap((column) => {
    const covered = new Set(rulesOn.get(columnKey(column.name))?.flatMap(topicsOf));
    return candidatesFor(column, rows)
      .filter(({ topic, isStrict }) => !covered.has(topic) && (important || !isStrict))
      .map(({ suffix, rule, because }) => {
        let name = `${column.name}_${suffix}`;
        while (taken.has(name)) name += "_too";
        taken.add(name);
        return { name, column: column.name, because, yaml: `  - ${inline({ name, ...rule, action: "warn" })}` };
      });
  });
  return {
    important,
    items,
    yaml: items.length === 0 ? "" : ["expectations:", ...items.map(({ yaml }) => yaml), ""].join("\n"),
  };
}
