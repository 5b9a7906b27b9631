// What judging a batch needs, whatever its target is.
import { type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { othersOf } from "@/lib/engine/others";
import type { Setting } from "@/lib/engine/warehouse/check/open";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import type { FindConnection } from "@/lib/model/connection";
import type { Contract } from "@/lib/model/contract/schema";
import { isTable } from "@/lib/model/contract/source";
import { isJudgedHere, type Judged, judgeRows, releaseRulesOf } from "./judge";
import type { Stored } from "./typing";

export interface Release extends Pick<SessionOptions, "limits"> {
  contract: Contract;
  /** One BatchRow a line. */
  rowsFile: string;
  /** The folder that the contract's paths are relative to, if its files and connections can be used from here. */
  base?: string;
  findConnection: FindConnection;
  signal?: AbortSignal;
}

export function settingOf(release: Release): Setting {
  return { ...release, base: release.base ?? "" };
}

/** `use` gets a session that only reads, if the contract's source is a table. */
export async function withSource<Result>(
  release: Release,
  use: (warehouse: Warehouse | undefined) => Promise<Result>,
): Promise<Result> {
  const { contract, limits, signal, findConnection } = release;
  if (!isTable(contract.source)) return use(undefined);
  const { withWarehouse } = await import("@/lib/engine/warehouse/open");
  const options = { timeoutMs: limits.seconds * 1000, timezone: contract.timezone, signal };
  return withWarehouse(await findConnection(contract.source.connection), options, use);
}

interface Shape {
  /** The target's files. */
  published?: SourceFile[];
  /** Types for undeclared columns, where no file gives them. */
  stored?: Stored;
  outputFiles?: string[];
  /** Whoever delivers the rows will judge them again. */
  isPreliminary?: boolean;
}

/** Types the rows and judges them in DuckDB. For a source that is a table, `sourceJudge` does the rest. */
export function withJudged<Result>(
  release: Release,
  { published = [], stored, outputFiles, isPreliminary = false }: Shape,
  use: (session: Session, judged: Judged) => Promise<Result>,
): Promise<Result> {
  const { contract, rowsFile, base, limits } = release;
  const rules = releaseRulesOf(contract).filter((rule) =>
    isTable(contract.source) ? isJudgedHere(rule) : base !== undefined || rule.test !== "references",
  );
  const others = othersOf(settingOf(release), rules);
  const files = [rowsFile, ...[published, ...others.otherFiles.values()].flat().map(({ path }) => path)];
  return withSession(
    { limits, files, outputFiles, timezone: contract.timezone, manyRules: rules.length > 60 },
    async (session) =>
      use(session, await judgeRows(session, { contract, rowsFile, published, stored, others, rules, isPreliminary })),
  );
}
