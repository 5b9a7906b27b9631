import { SluiceError } from "@/lib/model/errors";
import { openWith, SEALED_VALUES } from "@/lib/platform/sealing";
import { FORMAT, type Header, type Heading, readHeader, readPieces } from "./file";

export interface Survey extends Header {
  tables: (Heading & { rows: number })[];
  /** Sealed values, and those among them that its key does not open. */
  secrets: number;
  unopened: number;
}

export function takenByNewer(path: string, { sluice }: Header, what: string): SluiceError {
  return new SluiceError("conflict", `${path} was made by a newer Sluice (${sluice}, ${what}). Upgrade to restore it.`);
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines += 1;
  return lines;
}

/** Reads a backup to its end, and throws unless it is whole. */
export async function surveyBackup(path: string): Promise<Survey> {
  const header = await readHeader(path);
  if (header.version > FORMAT.version) throw takenByNewer(path, header, `format ${header.version}`);
  const survey: Survey = { ...header, tables: [], secrets: 0, unopened: 0 };
  for await (const piece of readPieces(path)) {
    if (typeof piece !== "string") {
      survey.tables.push({ ...piece, rows: 0 });
      continue;
    }
    const table = survey.tables.at(-1);
    if (table) table.rows += countLines(piece);
    for (const [sealed] of piece.matchAll(SEALED_VALUES)) {
      survey.secrets += 1;
      if (header.secretKey === null || openWith(header.secretKey, sealed) === undefined) survey.unopened += 1;
    }
  }
  return survey;
}
