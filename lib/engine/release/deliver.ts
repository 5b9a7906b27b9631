// Judges a batch and writes it to the target. The server and a pipeline that pulls both deliver through this.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROW } from "@/lib/engine/duckdb/read/table";
import { type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import { findFiles, type SourceFile } from "@/lib/engine/files/find";
import { batchFileName, moveIntoPlace, noteOf, withTarget, writeWhole } from "@/lib/engine/files/target";
import { quoteText } from "@/lib/engine/sql";
import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import type { Receipt } from "@/lib/model/views/quarantine-actions";
import { type BatchNote, findVacancies, type Identity, readNote } from "./identities";
import { type Judged, judgeRows, releaseRulesOf } from "./judge";
import { DELIVERY } from "./typing";

export interface Release extends Pick<SessionOptions, "limits"> {
  contract: Contract;
  /** One BatchRow a line. */
  rowsFile: string;
  /** The folder that the contract's paths are relative to, if its files can be read from here. */
  base?: string;
  target?: string;
}

type Afterwards<Result> = (session: Session, judged: Judged, published: SourceFile[]) => Promise<Result>;

function withJudged<Result>(release: Release, outputFiles: string[], use: Afterwards<Result>): Promise<Result> {
  const { contract, rowsFile, base, target, limits } = release;
  const rules = releaseRulesOf(contract);
  const referred = rules.flatMap((rule) => (rule.test === "references" ? rule.source : []));
  const otherFiles =
    base === undefined ? undefined : new Map(referred.map((source) => [source, findFiles(source, base)]));
  // The other output of `check --out` may be there too.
  const published = target
    ? findFiles({ path: "*.parquet" }, target).filter(({ name }) => name !== "quarantined.parquet")
    : [];
  const files = [rowsFile, ...[published, ...(otherFiles?.values() ?? [])].flat().map(({ path }) => path)];
  return withSession(
    { limits, files, outputFiles, timezone: contract.timezone, manyRules: rules.length > 60 },
    async (session) =>
      use(
        session,
        await judgeRows(session, {
          contract,
          rowsFile,
          published,
          otherFiles,
          base: base ?? "",
          rules,
          isPreliminary: !target,
        }),
        published,
      ),
  );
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
  await session.run(`INSERT INTO ${judged.withheld} SELECT unnest(CAST('[${judged.superseded.join()}]' AS BIGINT[]))`);
  return admitted;
}

/** What delivering would do. It writes nothing. */
export function judgeBatch(release: Release): Promise<Receipt> {
  const { target } = release;
  return withJudged(release, [], async (session, judged, published) => {
    if (target) await admitRows(session, judged, published, target);
    return { refused: judged.refused, superseded: judged.superseded };
  });
}

interface Delivery extends Release {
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
      return withJudged(delivery, [draft], async (session, judged, published) => {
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
