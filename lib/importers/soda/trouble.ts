import { errorClassOf, sentenceWithClass } from "@/lib/importers/foreign-text";
import type { Scan } from "./schema";
import type { ScannedTable } from "./tables";

/** Errors that a failed query or an empty metric ties to its table. */
const OF_ONE_TABLE = /^(Query execution (error|failed)|Metrics? .* not computed|Error occurred while executing scan)/;

const CAUSES: [RegExp, string][] = [
  [/^Could not connect/, "Soda could not connect to the data source"],
  [/^(Invalid|Skipping unsupported|YAML syntax)/, "Soda could not read its checks"],
  [/^Query execution/, "A query of the scan failed"],
];

/** Gives, for each table, why the scan's results for it are not the whole story. Soda's own texts quote SQL and rows. */
export function troubleIn(scan: Scan, tables: ScannedTable[]): (table: ScannedTable) => string | undefined {
  const errors = scan.logs.flatMap(({ level, message }) => (level?.toLowerCase() === "error" ? (message ?? "") : []));
  const cause = CAUSES.find(([pattern]) => errors.some((error) => pattern.test(error)))?.[1];
  const errorClass = errorClassOf(scan.queries.map(({ exception }) => /\n(?! )(.*)/.exec(exception ?? "")?.[1]));
  const what = sentenceWithClass(cause ?? "The scan had errors", errorClass);
  const showsError = ({ lostChecks, checks }: ScannedTable): boolean =>
    lostChecks || checks.some(({ outcome }) => outcome === "unevaluated");
  const isUnplaced = scan.hasErrors && !(tables.some(showsError) && errors.every((error) => OF_ONE_TABLE.test(error)));
  return ({ checks, lostChecks }) => {
    if (checks.every(({ outcome }) => outcome === "excluded")) {
      return scan.hasErrors ? `${what} No check was evaluated.` : "The scan evaluated no check.";
    }
    if (!lostChecks && !isUnplaced) return undefined;
    return `${scan.hasErrors ? what : "A metric got no value."} Checks may be missing from its results.`;
  };
}
