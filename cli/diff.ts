import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { diffTables } from "@/lib/engine/diff/diff";
import { isTablePlace } from "@/lib/engine/diff/request";
import { TimeZone } from "@/lib/model/contract/values";
import { diffToMarkdown } from "@/lib/model/diff/markdown";
import { clearedAmong, columnNamesOf, maskDiff } from "@/lib/model/diff/mask";
import type { Both, SentDiff } from "@/lib/model/diff/schema";
import { parseTolerances } from "@/lib/model/diff/tolerance";
import { diffLink, isEqual, withVerdict } from "@/lib/model/diff/words";
import { isSluiceError, parseOrExplain, SluiceError } from "@/lib/model/errors";
import { DatasetName, Environment } from "@/lib/model/fields";
import { withQuery } from "@/lib/model/links";
import type { DiffReceipt } from "@/lib/model/views/diffs";
import { endWith, tidyUpOnSignals } from "./check/ending";
import { limitsOf } from "./check/limits";
import { startProgress } from "./check/progress";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { describeDiff } from "./diff/describe";
import { countOfExamples, type DiffOptions, STANDARD_OUTPUT, vetOutputs } from "./diff/options";
import { findPlace } from "./diff/places";
import { findTerms } from "./diff/terms";
import { EXIT } from "./exit";
import type { Server } from "./local-server";
import { namingOptions } from "./reading";
import { printProgress } from "./terminal";

const ANSWER_MS = 60_000;

/** The exit code speaks of the data alone, so a server that is down is only mentioned. */
function mention(prefix: string): (error: unknown) => undefined {
  return (error) => {
    if (!isSluiceError(error)) throw error;
    printProgress(`${prefix} ${error.message}`);
  };
}

/** Gives the address of its page. */
async function store(sent: SentDiff, environment: string | undefined): Promise<string> {
  const server = await connect();
  const path = withQuery("/api/v1/diffs", { environment });
  const { id } = await call<DiffReceipt>(server, {
    method: "POST",
    path,
    body: sent,
    signal: AbortSignal.timeout(ANSWER_MS),
  });
  return server.url + diffLink(id);
}

function askedServer({ report, dataset }: DiffOptions): Promise<Server | undefined> | undefined {
  if (dataset) return connect().catch(mention("The dataset's contract was not read."));
  return report ? connect().catch(() => undefined) : undefined;
}

/** The engine's limits speak of a check. */
function namingDiff(error: unknown): never {
  if (!isSluiceError(error)) throw error;
  return namingOptions(new SluiceError(error.code, error.message.replace(/^The check /, "The diff ")));
}

export async function diff(named: Both<string>, options: DiffOptions): Promise<void> {
  vetOutputs(options);
  const settings = {
    limits: limitsOf(options),
    examples: countOfExamples(options),
    tolerances: parseTolerances(options.tolerance ?? []),
  };
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const dataset = parseOrExplain(DatasetName.optional(), options.dataset, "--dataset");
  const timezone = parseOrExplain(TimeZone.optional(), options.timezone, "--timezone");
  const [a, b] = [await findPlace("a", named.a, options), await findPlace("b", named.b, options)];
  const tables = [b, a].flatMap((place) => (isTablePlace(place) ? place.table : (place.source.table ?? [])));
  const terms = await findTerms(await askedServer(options), {
    contract: options.contract,
    table: options.table,
    dataset,
    environment,
    tables,
  });
  const key = options.key ?? terms.key ?? [];
  if (key.length === 0)
    throw new SluiceError(
      "invalid",
      "Name the columns that tell rows apart, like --key order_id or --key order_id,line.",
    );
  const clearedOf = (names: string[]): string[] =>
    clearedAmong(names, { cleared: terms.cleared ?? [], masked: terms.masked ?? [] });

  const progress = startProgress();
  const found = await diffTables({
    ...settings,
    a,
    b,
    key,
    include: options.columns,
    exclude: options.exclude,
    text: options.text,
    declaredText: terms.text,
    timezone: timezone ?? terms.timezone ?? "UTC",
    chooseShown: options.reveal ? (names): string[] => names : clearedOf,
    onProgress: progress.show,
    signal: tidyUpOnSignals(isTablePlace(a) || isTablePlace(b)),
  })
    .catch(namingDiff)
    .finally(progress.clear);
  const masked = maskDiff(found, clearedOf(columnNamesOf(found)));

  const { json, markdown } = options;
  if (!json && markdown !== STANDARD_OUTPUT) console.log(describeDiff(options.reveal ? found : masked));
  const sent = { ...masked, id: randomUUID(), dataset: terms.dataset };
  const link = options.report ? await store(sent, environment).catch(mention("Not stored.")) : undefined;
  if (json) console.log(JSON.stringify({ ...withVerdict(masked), link: link ?? null }, null, 2));
  if (markdown === STANDARD_OUTPUT) process.stdout.write(diffToMarkdown(masked, link));
  else if (markdown !== undefined) writeFileSync(markdown, diffToMarkdown(masked, link));
  if (link) printProgress(`Stored: ${link}`);
  endWith(isEqual(masked) ? EXIT.ok : EXIT.badData);
}
