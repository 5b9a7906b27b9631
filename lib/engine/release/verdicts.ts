import { groupBy } from "@/lib/model/collections";
import type { Receipt } from "@/lib/model/views/quarantine-actions";

/** What has been decided of a batch's rows so far. A row that it does not name is to be delivered. */
export class Verdicts {
  private readonly refusals = new Map<number, string[]>();
  private readonly superseded: Set<number>;

  constructor({ refused, superseded }: Receipt) {
    for (const { reasons, ids } of refused) for (const id of ids) this.refusals.set(id, reasons);
    this.superseded = new Set(superseded);
  }

  reasonsOf(id: number): string[] {
    return this.refusals.get(id) ?? [];
  }

  withholds(id: number): boolean {
    return this.refusals.has(id) || this.superseded.has(id);
  }

  refuse(id: number, reasons: string[]): void {
    if (reasons.length === 0) return;
    this.superseded.delete(id);
    this.refusals.set(id, [...new Set([...this.reasonsOf(id), ...reasons])]);
  }

  supersede(id: number): void {
    this.refusals.delete(id);
    this.superseded.add(id);
  }

  deliver(id: number): void {
    this.refusals.delete(id);
    this.superseded.delete(id);
  }

  get receipt(): Receipt {
    const alike = groupBy(this.refusals.keys(), (id) => JSON.stringify(this.reasonsOf(id)));
    return {
      refused: Array.from(alike, ([reasons, ids]) => ({ reasons: JSON.parse(reasons), ids })),
      superseded: [...this.superseded],
    };
  }
}
