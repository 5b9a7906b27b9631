import { type ColumnType, parseColumnType } from "@/lib/model/contract/values";
import type { Entry } from "./entry";

const PHYSICAL_TYPES: [RegExp, ColumnType][] = [
  [/^(u?(tiny|small|medium|big)?int(eger)?\d*|(small|big)?serial\d?|long|short)$/, "bigint"],
  [/^(float\d*|double( precision)?|real|numeric|number|decimal|money)$/, "double"],
  [/^(timestamp|(small)?datetime)/, "timestamp"],
  [/^date$/, "date"],
  [/^bool(ean)?$/, "boolean"],
  [/^(n?(var|bp)?char(acter)?2?( varying)?|string|text|uuid)$/, "text"],
];

function physicalTypeOf(property: Entry): ColumnType | undefined {
  const physical = property
    .get("physicalType")
    .word()
    .replace(/^number\(/, "decimal(");
  const name = physical.replace(/(?<!\s)\s*[([]\d[\d, ]*[)\]]/, "");
  const decimal = name === physical || !/^(decimal|numeric)$/.test(name) ? undefined : parseColumnType(physical);
  return decimal ?? PHYSICAL_TYPES.find(([pattern]) => pattern.test(name))?.[1];
}

/** The 18 of varchar(18). */
export function physicalLengthOf(property: Entry): string | undefined {
  return physicalTypeOf(property) === "text"
    ? /[([](\d+)[)\]]$/.exec(property.get("physicalType").word())?.[1]
    : undefined;
}

function skipType(type: Entry): undefined {
  if (type.isSet) type.skip(`the type ${type.text()} is not one that Sluice checks`);
}

/** The logical type gives the kind, and the physical type the detail. `datesHaveTimes` holds for 3.0, which has no timestamp. */
export function typeOf(property: Entry, datesHaveTimes: boolean): ColumnType | undefined {
  const logical = property.get("logicalType");
  const physical = physicalTypeOf(property);
  const format = property.get("logicalTypeOptions").get("format").word();
  switch (logical.word()) {
    case "":
      return physical ?? skipType(property.get("physicalType"));
    case "string":
      return physical ?? "text";
    case "integer":
      return /^(u64|[iu]128)$/.test(format) ? "decimal(38,0)" : "bigint";
    case "number":
      if (physical === "bigint" || physical?.startsWith("decimal")) return physical;
      // As doubles, two long ids could round to the same value.
      return property.get("primaryKey").flag() || property.get("unique").flag() ? "decimal(38,12)" : "double";
    case "date":
      if (physical === "date" || physical === "timestamp") return physical;
      return (format ? format.includes("h") : datesHaveTimes) ? "timestamp" : "date";
    case "timestamp":
      return "timestamp";
    case "boolean":
      return "boolean";
    default:
      return skipType(logical);
  }
}
