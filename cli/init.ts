import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { draftContract } from "@/lib/engine/draft/draft";
import { datasetNameOf, placeSource } from "@/lib/engine/draft/place";
import { writeDraft } from "@/lib/engine/draft/write";
import { parseContract } from "@/lib/model/contract/parse";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { DatasetName } from "@/lib/model/fields";
import { counted, formatList } from "@/lib/model/format";
import { type LimitOptions, limitsOf } from "./check/limits";
import { startProgress } from "./check/progress";
import { EXIT } from "./exit";
import { namingOptions, type ReadingOptions, sourceFrom } from "./reading";
import { plain } from "./terminal";

interface InitOptions extends LimitOptions, ReadingOptions {
  out?: string;
  dataset?: string;
  force?: boolean;
}

function schemaUrl(): string {
  const server = URL.parse(process.env.SLUICE_URL ?? "");
  return `${server?.host ? server.origin : "http://localhost:3000"}/contract.schema.json`;
}

function save(out: string, text: string, force: boolean | undefined): void {
  try {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, text, { flag: force ? "w" : "wx" });
  } catch (error) {
    throw new SluiceError("invalid", `${out} cannot be written: ${(error as Error).message}.`);
  }
}

export async function init(path: string, options: InitOptions): Promise<void> {
  const { force } = options;
  const given = sourceFrom(path, options);
  const dataset = parseOrExplain(DatasetName, options.dataset ?? datasetNameOf(given), "--dataset");
  const out = options.out ?? `${dataset.split(/[./\\]/).at(-1) || "contract"}.yml`;
  const { source, files } = placeSource(given, dirname(resolve(out)));
  if (existsSync(out) && files.some((file) => file.path === realpathSync(out)))
    throw new SluiceError("conflict", `${out} is the data itself. Name another file with --out.`);
  if (existsSync(out) && !force)
    throw new SluiceError("conflict", `${out} exists. Name another file with --out, or replace it with --force.`);
  // Leaving by exit lets the session remove its copy of the rows.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(EXIT.couldNotTell));

  const progress = startProgress();
  const draft = await draftContract({ source, files, limits: limitsOf(options), onProgress: progress.show })
    .catch(namingOptions)
    .finally(progress.clear);
  const text = writeDraft(draft, dataset, schemaUrl());
  // Data past a contract's limits is refused now, not at the first check.
  parseContract(text, { name: out });
  save(out, text, force);

  const personal = draft.columns.filter(({ column }) => column?.pii).map(({ name }) => name);
  const lines = [
    `Wrote ${out}: ${counted(draft.columns.length, "column")}, from ${counted(draft.rows, "row")} in ${counted(draft.files, "file")}.`,
    ...(draft.notes.length > 0 ? [`Read with ${formatList(draft.notes, draft.notes.length)}.`] : []),
    ...(personal.length > 0 ? [`Marked as personal: ${formatList(personal, 20)}.`] : []),
    ...draft.columns
      .filter(({ isSuspect }) => isSuspect)
      .map(({ name, notes }) => `${name} is left as text. ${notes[0]}`),
    ...(draft.malformedLines > 0
      ? [`A check will quarantine ${counted(draft.malformedLines, "malformed line")}.`]
      : []),
    `Read it over, then run: sluice check ${/^[\w./-]+$/.test(out) ? out : `'${out.replaceAll("'", "'\\''")}'`}`,
  ];
  for (const line of lines) console.log(plain(line));
}
