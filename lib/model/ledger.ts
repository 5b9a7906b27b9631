/** A load's row counts: received = accepted + dropped + quarantined. */
export interface Ledger {
  received: number;
  accepted: number;
  dropped: number;
  quarantined: number;
}

export function addLedgers(a: Ledger, b: Ledger): Ledger {
  return {
    received: a.received + b.received,
    accepted: a.accepted + b.accepted,
    dropped: a.dropped + b.dropped,
    quarantined: a.quarantined + b.quarantined,
  };
}

/** A fraction from 0 to 1, or null when there is nothing to divide by: no counts is not 0%. */
export function share(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export interface RowCounts {
  passed: number | null;
  failed: number | null;
}

export function failingShare({ passed, failed }: RowCounts): number | null {
  return passed === null || failed === null ? null : share(failed, passed + failed);
}

export function dropRate(counts: Omit<Ledger, "accepted">): number | null {
  return share(counts.dropped + counts.quarantined, counts.received);
}

/** Compared unrounded. A rate that is at its limit, or absent, is not over it. */
export function isOverLimit(rate: number | null, limit: number): boolean {
  return rate !== null && rate > limit;
}
