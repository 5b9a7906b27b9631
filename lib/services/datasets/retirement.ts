import { SluiceError } from "@/lib/model/errors";
import { formatTime } from "@/lib/model/format";

/** Now, unless a sender's clock runs ahead: its newest report would then undo the retirement at once. */
export function retirementTime(name: string, reportedAt: number | null, now: number): number {
  if (reportedAt === null || reportedAt <= now) return now;
  throw new SluiceError(
    "conflict",
    `${name} has a result dated ${formatTime(reportedAt)}, ahead of the server's clock. Retire it after that time.`,
  );
}
