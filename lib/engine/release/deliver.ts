// Judges a batch and writes it to a folder. The server and a pipeline that pulls both deliver through this.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROW } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { findFiles, type SourceFile } from "@/lib/engine/files/find";
import { batchFileName, moveIntoPlace, noteOf, withTarget, writeWhole } from "@/lib/engine/files/target";
import { quoteText } from "@/lib/engine/sql";
import { quoteTable } from "@/lib/engine/warehouse/names";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { isTable, type TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import type { Receipt } from "@/lib/model/views/quarantine-actions";
import { type Release, settingOf, withJudged, withSource } from "./context";
import { type BatchNote, findVacancies, type Identity, readNote } from "./identities";
import { type Judged, releaseRulesOf } from "./judge";
import { pagesOf } from "./pages";
import { DELIVERY } from "./typing";
import { Verdicts } from "./verdicts";

export interface FileRelease extends Release {
  target?: string;
}

type Afterwards<Result> = (session: Session, judged: Judged, published: SourceFile[]) => Promise<Result>;

async function judgeAtSource(
  release: Release,
  warehouse: Warehouse,
  source: TableSource,
  session: Session,
  judged: Judged,
): Promise<Judged> {
  const { sourceJudge } = await import("./source-rules");
  const verdicts = new Verdicts(judged);
  const judge = sourceJudge(settingOf(release), warehouse, source, releaseRulesOf(release.contract), verdicts);
  for await (const page of (await pagesOf(session, judged))()) await judge(page);
  const { receipt } = verdicts;
  await withhold(
    session,
    judged,
    receipt.refused.flatMap(({ ids }) => ids),
  );
  return { ...judged, ...receipt };
}

function withhold(session: Session, { withheld }: Judged, ids: number[]): Promise<number> {
  return session.run(`INSERT INTO ${withheld} SELECT unnest(CAST('[${ids.join()}]' AS BIGINT[]))`);
}

function withJudgedFiles<Result>(
  release: FileRelease,
  outputFiles: string[],
  use: Afterwards<Result>,
): Promise<Result> {
  const {
    target,
    contract: { source },
  } = release;
  // The other output of `check --out` may be there too.
  const published = target
    ? findFiles({ path: "*.parquet" }, target).filter(({ name }) => name !== "quarantined.parquet")
    : [];
  const shape = { published, outputFiles, isPreliminary: !target };
  return withSource(release, async (warehouse) => {
    if (!warehouse || !isTable(source))
      return withJudged(release, shape, (session, judged) => use(session, judged, published));
    const { asDuckDb } = await import("./table/columns");
    const stored = asDuckDb(await warehouse.describe(`SELECT * FROM ${quoteTable(warehouse.dialect, source.table)}`));
    return withJudged(release, { ...shape, stored }, async (session, judged) =>
      use(session, await judgeAtSource(release, warehouse, source, session, judged), published),
    );
  });
}

/** Withholds the passing rows that the target has in another form, and gives the identities of the rest in order. */
async function admitRows(
  session: Session,
  judged: Judged,
  published: SourceFile[],
  target: string,
): Promise<Identity[]> {
  const admit = findVacancies(target, published);
  const passing = await session.row<{ ids: number[] | null; identities: string | null }>(`
    SELECT list(id::DOUBLE ORDER BY id) AS ids, CAST(to_json(list([delivery, fingerprint] ORDER BY id)) AS VARCHAR) AS identities
    FROM ${judged.staged} WHERE id NOT IN (FROM ${judged.withheld})`);
  const admitted: Identity[] = [];
  for (const [position, identity] of (JSON.parse(passing.identities ?? "[]") as Identity[]).entries()) {
    if (admit(identity)) admitted.push(identity);
    else judged.superseded.push(passing.ids?.[position] as number);
  }
  await withhold(session, judged, judged.superseded);
  return admitted;
}

/** What delivering would do. It writes nothing. */
export function judgeBatch(release: FileRelease): Promise<Receipt> {
  const { target } = release;
  return withJudgedFiles(release, [], async (session, judged, published) => {
    if (target) await admitRows(session, judged, published, target);
    return { refused: judged.refused, superseded: judged.superseded };
  });
}

interface Delivery extends FileRelease {
  batch: string;
  target: string;
  onWait?(): void;
  /** The last moment to stop it, by throwing. */
  beforePublishing?(): Promise<unknown>;
}

function earlierReceipt(file: string): Receipt {
  const note = readNote<BatchNote>(file);
  if (note) return note.receipt;
  throw new SluiceError(
    "conflict",
    `${file} is there, but ${noteOf(file)}, which says what it holds, is not. Restore that, or delete the file to have it delivered again.`,
  );
}

/** Delivering a batch again changes nothing, and gives the same receipt: its file is the proof. */
export function deliverBatch(delivery: Delivery): Promise<Receipt> {
  const { target, batch, onWait, beforePublishing } = delivery;
  return withTarget(
    target,
    () => onWait?.(),
    async (drafts) => {
      const [file, draft] = [join(target, batchFileName(batch)), join(drafts, "batch")];
      if (existsSync(file)) return earlierReceipt(file);
      return withJudgedFiles(delivery, [draft], async (session, judged, published) => {
        const identities = await admitRows(session, judged, published, target);
        const written = await session.run(`
        COPY (SELECT * EXCLUDE (${ROW}, ${DELIVERY}) FROM ${judged.shaped} ANTI JOIN ${judged.withheld} USING (${ROW}) ORDER BY ${ROW})
        TO ${quoteText(draft)} (FORMAT parquet)`);
        const receipt = { refused: judged.refused, superseded: judged.superseded };
        if (written === 0) return receipt;
        await beforePublishing?.();
        writeWhole(
          noteOf(file),
          JSON.stringify({ receipt, identities: { [statSync(draft).size]: identities } } satisfies BatchNote),
        );
        moveIntoPlace(draft, file);
        return receipt;
      });
    },
  );
}
