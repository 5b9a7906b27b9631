import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { compareNaturally, groupBy } from "@/lib/model/collections";
import { isFile, type Source } from "@/lib/model/contract/source";
import { deliveryOfPath, type SourceFile } from "./find";
import { writeWhole } from "./target";

/** The one delivery of a path that has no `{delivery}`. */
export const ONLY_DELIVERY = "all";

export interface Delivery {
  name: string;
  files: SourceFile[];
}

/** Oldest first, going by their names. */
export function deliveriesOf(files: SourceFile[]): Delivery[] {
  const grouped = groupBy(files, ({ delivery }) => delivery ?? ONLY_DELIVERY);
  return Array.from(grouped, ([name, files]) => ({ name, files })).sort((a, b) => compareNaturally(a.name, b.name));
}

/** Files given by hand are the deliveries that the contract's path would make them, or else one of their own. */
export function deliveriesOfInput(
  input: string,
  files: SourceFile[],
  source: Source | undefined,
  base: string,
): Delivery[] {
  const unnamed = isFile(source) && resolve(base, source.path) === input ? ONLY_DELIVERY : basename(input);
  return deliveriesOf(
    files.map((file) => ({
      ...file,
      delivery: file.delivery ?? (isFile(source) ? deliveryOfPath(source, file.path) : undefined) ?? unnamed,
    })),
  );
}

/** Names that begin with a year tell their order. Others go by when they were first seen, which is the order of `names`. */
export function isNewestOf(names: string[], name: string): boolean {
  const isDated = (each: string): boolean => /^(19|20)\d\d/.test(each);
  return name === (isDated(name) ? names.filter(isDated).sort(compareNaturally) : names).at(-1);
}

/** What a delivery is judged on. */
export interface Grounds {
  files: string;
  /** A digest of its rows in the control files. */
  control: string;
  /** The contract's version and the other control files. */
  rules: string;
  /** The files that its rows refer to. */
  references: string;
}

export interface Judged extends Grounds {
  stopped: boolean;
  stoppedByReference: boolean;
  /** The same for all the deliveries of one check. */
  checkedAt: number;
}

export function readJudged(path: string): Map<string, Judged> {
  return new Map(existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : []);
}

export function writeJudged(path: string, judged: Map<string, Judged>): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeWhole(path, JSON.stringify([...judged]));
}

/** A stopped delivery is tried again when anything it was judged on changes, but does not fail every later night. */
export function isDue(before: Judged | undefined, now: Grounds): boolean {
  if (before?.files !== now.files || before.control !== now.control) return true;
  return (
    (before.stopped && before.rules !== now.rules) ||
    (before.stoppedByReference && before.references !== now.references)
  );
}
