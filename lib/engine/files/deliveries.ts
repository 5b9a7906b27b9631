import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { groupBy } from "@/lib/model/collections";
import type { Source } from "@/lib/model/contract/schema";
import { byName, deliveryOfName, type SourceFile } from "./find";
import { moveIntoPlace } from "./target";

/** The one delivery of a path that has no `{delivery}`. */
export const ONLY_DELIVERY = "all";

export interface Delivery {
  name: string;
  files: SourceFile[];
}

/** Oldest first, going by their names. */
export function deliveriesOf(files: SourceFile[]): Delivery[] {
  const grouped = groupBy(files, ({ delivery }) => delivery ?? ONLY_DELIVERY);
  return Array.from(grouped, ([name, files]) => ({ name, files })).sort((a, b) => byName(a.name, b.name));
}

/** A file given by hand is the delivery that the contract's path would make it, or else one of its own. */
export function deliveryOfInput(input: string, source: Source | undefined, base: string): string {
  if (source && resolve(base, source.path) === input) return ONLY_DELIVERY;
  return (source && deliveryOfName(source, input)) ?? basename(input);
}

/** What a delivery is judged on. */
export interface Grounds {
  files: string;
  /** A digest of its rows in the control files. */
  control: string;
  /** The contract's version and the other control files. */
  rules: string;
}

export interface Judged extends Grounds {
  stopped: boolean;
}

export function readJudged(path: string): Map<string, Judged> {
  return new Map(existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : []);
}

export function writeJudged(path: string, judged: Map<string, Judged>): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, JSON.stringify([...judged]));
  moveIntoPlace(draft, path);
}

/** A stopped delivery is tried again when anything it was judged on changes, but does not fail every later night. */
export function isDue(before: Judged | undefined, now: Grounds): boolean {
  return (
    before?.files !== now.files || before.control !== now.control || (before.stopped && before.rules !== now.rules)
  );
}
