// A released row is known by its delivery and its fingerprint. The target keeps both beside its files, so that a row
// is never there both as released and as part of its delivery's newer file.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SourceFile } from "@/lib/engine/files/find";
import { deliveryFileName, isBatchFile, noteOf } from "@/lib/engine/files/target";
import { entryOf } from "@/lib/model/collections";
import { addTo } from "@/lib/model/quarantine/summary";
import type { Receipt } from "@/lib/model/views/quarantine-actions";

export type Identity = [delivery: string | null, fingerprint: string | null];

/** Kept beside a batch's file, and written before it. A delivery's note lists the fingerprints that it holds back. */
export interface BatchNote {
  receipt: Receipt;
  /** Each row's identity, under the file's size: a kill can come between changing the note and changing the file. */
  identities: Record<number, Identity[]>;
}

export function readNote<Note>(file: string): Note | undefined {
  return existsSync(noteOf(file)) ? JSON.parse(readFileSync(noteOf(file), "utf8")) : undefined;
}

export interface Released {
  path: string;
  identities: Identity[];
  /** Where the rows of one delivery are in it. */
  positions: number[];
}

/** The batch files that have rows of a delivery. */
export function findReleased(published: SourceFile[], delivery: string): Released[] {
  return published.flatMap(({ name, path }) => {
    const text = isBatchFile(name) && existsSync(noteOf(path)) ? readFileSync(noteOf(path), "utf8") : "";
    // Most are of other deliveries, and need not be parsed.
    if (!text.includes(`[${JSON.stringify(delivery)},`)) return [];
    const identities = (JSON.parse(text) as BatchNote).identities[statSync(path).size] ?? [];
    const positions = identities.flatMap(([own], position) => (own === delivery ? position : []));
    return positions.length > 0 ? { path, identities, positions } : [];
  });
}

/** Counts of fingerprints. Twins have one fingerprint, and each counts. */
export class Fingerprints {
  private readonly counts = new Map<string | null, number>();

  constructor(fingerprints: Iterable<string | null> = []) {
    for (const fingerprint of fingerprints) this.add(fingerprint);
  }

  add(fingerprint: string | null): void {
    addTo(this.counts, fingerprint);
  }

  /** Whether one was left to take. */
  take(fingerprint: string | null): boolean {
    const left = this.counts.get(fingerprint) ?? 0;
    if (left > 0) this.counts.set(fingerprint, left - 1);
    return left > 0;
  }
}

/** Gives a test that admits each row as often as its delivery holds it back and no batch has brought it. */
export function findVacancies(target: string, published: SourceFile[]): (row: Identity) => boolean {
  const vacancies = new Map<string, Fingerprints | null>();
  function vacanciesIn(delivery: string): Fingerprints | null {
    const held = readNote<string[]>(join(target, deliveryFileName(delivery)));
    // Another tool published this delivery, so there is nothing to go by.
    if (!held) return null;
    const vacant = new Fingerprints(held);
    for (const { identities } of findReleased(published, delivery))
      for (const [own, fingerprint] of identities) if (own === delivery) vacant.take(fingerprint);
    return vacant;
  }
  return ([delivery, fingerprint]) =>
    delivery === null || (entryOf(vacancies, delivery, () => vacanciesIn(delivery))?.take(fingerprint) ?? true);
}
