import { SluiceError } from "@/lib/model/errors";
import { HINT_NAMES, type HintName, type ImportHints } from "@/lib/model/import-hints";

/** Refuses a file until it comes with these hints. The Import page asks for them, and sends the file again. */
export function needsHints(names: HintName[], because: string): SluiceError {
  return new SluiceError("invalid", `${because}. Give ${names.map((name) => `--${name}`).join(" and ")}.`, names);
}

/** The hints with those that the file cannot do without. `lacks` says why, for each: "it names no dataset". */
export function requireHints<Name extends HintName>(
  hints: ImportHints,
  lacks: Record<Name, string>,
): ImportHints & Required<Pick<ImportHints, Name>> {
  const missing = (Object.keys(lacks) as Name[]).filter((name) => hints[name] === undefined);
  if (missing.length > 0) throw needsHints(missing, missing.map((name) => lacks[name]).join(", and "));
  return hints as ImportHints & Required<Pick<ImportHints, Name>>;
}

/** A hint that changed nothing must not look as if it had. */
export function noteUnusedHints(hints: ImportHints, taken: HintName[] = []): string[] {
  const unused = HINT_NAMES.filter((name) => hints[name] !== undefined && !taken.includes(name));
  return unused.length === 0 ? [] : [`This format has no use for ${unused.map((name) => `--${name}`).join(" or ")}.`];
}
