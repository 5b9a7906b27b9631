import type { SourceFile } from "@/lib/engine/files/find";
import { authoredSql, columnsNamedBy, mayShowUnder, namesComputedWith, wordsIn } from "@/lib/engine/plan";
import type { Released } from "@/lib/engine/release/identities";
import { selectWithout } from "@/lib/engine/release/withdraw";
import { judgeRows, judgeWhole, type Mode } from "@/lib/engine/verdicts";
import { columnsOf, type Rule } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import type { Source } from "@/lib/model/contract/source";
import type { Ledger } from "@/lib/model/ledger";
import { classify, isRowRule } from "./classify";
import { readParquet } from "./dialect";
import { guessColumns } from "./guesses";
import { markingFor } from "./marks";
import { countFailingRows, countScopes, judgeMeasures, judgeNewestRow } from "./measure";
import { readSource } from "./read/source";
import { ROW } from "./read/table";
import { reconcile } from "./reconcile/reconcile";
import { screenRules } from "./screen";
import type { Session } from "./session";
import { positionsOf, type Workspace } from "./workspace";

export interface Subject extends Pick<Workspace, "rules" | "base" | "otherFiles" | "useConnection"> {
  contract: Contract;
  version: string;
  source: Source;
  files: SourceFile[];
  mode: Mode;
  delivery: string | undefined;
  /** The paths of the target's other deliveries. */
  published: string[];
  /** The rows among those that were released from this delivery. They go with it, so their keys are not taken. */
  released?: Released[];
  /** The target's file of this delivery, if it was published before. */
  replaces?: string;
  /** An older delivery says nothing about how fresh the dataset is. */
  isNewest: boolean;
  /** Nothing will read the rows' values after the rules have. */
  onlyCounts?: boolean;
  now: number;
}

type Reader = typeof readSource;

async function openWorkspace(
  session: Session,
  { contract, source, files, rules, base, otherFiles, useConnection, onlyCounts }: Subject,
  read: Reader,
): Promise<Workspace> {
  const declared = columnsOf(contract);
  const mentioned = rules.flatMap((rule) => [...columnsNamedBy(rule), ...wordsIn(authoredSql(rule))]);
  const marking = onlyCounts ? markingFor(rules) : undefined;
  const table = await read(session, { source, files, declared, mentioned, marking });
  const guesses = await guessColumns(session, table, rules.flatMap(namesComputedWith), { source, declared });
  const workspace: Workspace = {
    session,
    table,
    rules,
    guesses,
    base,
    otherFiles,
    useConnection,
    findings: new Map(),
    breaks: session.newName("breaks"),
  };
  await session.run(`CREATE TEMP TABLE ${workspace.breaks} (${ROW} BIGINT, rule SMALLINT)`);
  await screenRules(workspace, contract);
  return workspace;
}

/** A row that breaks several rules is counted once, as quarantined before dropped. */
async function removeRows(workspace: Workspace): Promise<Ledger> {
  const { session, table, breaks } = workspace;
  const removed = session.newName("removed");
  const count = await session.run(`
    CREATE TEMP TABLE ${removed} AS
    SELECT ${ROW}, bool_or(rule IN ${positionsOf(workspace, ({ action }) => action === "quarantine")}) AS __kept FROM ${breaks}
    WHERE rule IN ${positionsOf(workspace, ({ action }) => action === "quarantine" || action === "drop")} GROUP BY ${ROW}`);
  if (count > 0) workspace.removed = removed;
  const { kept } = await session.row<{ kept: number }>(`SELECT count(*) AS kept FROM ${removed} WHERE __kept`);
  const { lines } = table.malformed;
  return {
    received: table.rows + lines,
    accepted: table.rows - count,
    dropped: count - kept,
    quarantined: kept + lines,
  };
}

async function relationOfPublished(
  session: Session,
  { published, released = [] }: Subject,
): Promise<string | undefined> {
  const whole = published.filter((path) => !released.some((batch) => batch.path === path));
  if (released.length === 0) return whole.length > 0 ? readParquet(whole) : undefined;
  const selects = whole.length > 0 ? [`FROM ${readParquet(whole)}`] : [];
  for (const batch of released) selects.push(await selectWithout(session, batch));
  return `((${selects.join(") UNION ALL BY NAME (")}))`;
}

/** Judges a source by a contract, leaving a finding for every rule. */
export async function evaluate(
  session: Session,
  subject: Subject,
  read: Reader = readSource,
): Promise<{ workspace: Workspace; ledger: Ledger }> {
  const { contract, rules, mode, delivery } = subject;
  const published = contract.key && (await relationOfPublished(session, subject));
  const workspace = await openWorkspace(session, subject, read);
  const { table, findings } = workspace;
  const received = table.rows + table.malformed.lines;
  const judged = new Map<Rule, number>();

  // In a load, `fail` expectations judge the rows that remain.
  const rowRules = rules.filter(isRowRule);
  const judgesRemaining = (rule: Rule): boolean => rule.test === "query" || (mode === "load" && rule.action === "fail");
  const [early, late] = [rowRules.filter((rule) => !judgesRemaining(rule)), rowRules.filter(judgesRemaining)];
  await countScopes(workspace, early, "received", judged);
  await classify(workspace, early, "received", published);
  const ledger =
    mode === "load" ? await removeRows(workspace) : { received, accepted: received, dropped: 0, quarantined: 0 };
  await countScopes(workspace, late, "remaining", judged);
  await classify(workspace, late, "remaining", published);

  const counts = await session.rows<{ rule: number; rows: number }>(
    `SELECT rule, count(*) AS "rows" FROM ${workspace.breaks} GROUP BY rule`,
  );
  const failed = new Map(counts.map(({ rule, rows }) => [rules[rule] as Rule, rows]));
  const mayShow = mayShowUnder(contract, table.columns);
  session.announce("Measuring the table");
  await judgeMeasures(
    workspace,
    rules.filter((rule) => rule.test === "measure"),
    contract,
  );

  for (const rule of rules) {
    if (rule.test === "query") await countFailingRows(workspace, rule, contract, failed);
    if (rule.test === "reconcile") await reconcile(workspace, rule, delivery, mayShow);
    if (rule.test === "freshness" && subject.isNewest) await judgeNewestRow(workspace, rule, subject.now);
    if (findings.has(rule)) continue;
    if (rule.test === "freshness")
      findings.set(rule, { status: "skipped", message: "Only the newest delivery is judged for freshness." });
    else {
      const rows = judged.get(rule) ?? (mode === "load" && judgesRemaining(rule) ? ledger.accepted : table.rows);
      const whole = judgeWhole(rule, table, ledger, table.malformed.lines, mode);
      findings.set(rule, whole ?? judgeRows(rule, failed.get(rule) ?? 0, rows, mode));
    }
  }
  return { workspace, ledger };
}
