import { printProblem } from "@/cli/terminal";
import { sumBy } from "@/lib/model/collections";
import { counted, formatTime } from "@/lib/model/format";
import type { Survey } from "@/lib/services/backup/survey";

export function describeContent({ tables, takenAt }: Survey): string {
  const rows = sumBy(tables, (table) => table.rows);
  return `${counted(rows, "row")} as of ${formatTime(Date.parse(takenAt))}`;
}

export function warnOfUnopened({ unopened }: Survey): void {
  if (unopened === 0) return;
  printProblem(
    `The backup's key does not open ${counted(unopened, "stored secret")}, sealed under another. Those must be entered again.`,
  );
}
