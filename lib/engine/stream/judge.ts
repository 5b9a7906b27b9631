// Judges a window as the JSON lines file that its messages would make. They are parsed once, for all the contracts.

import { evaluate } from "@/lib/engine/duckdb/evaluate";
import { readScan } from "@/lib/engine/duckdb/read/text";
import { cellsOf, pathsOf } from "@/lib/engine/duckdb/read/text-scan";
import type { Session } from "@/lib/engine/duckdb/session";
import { messagesIn, type Stretch, spansOf } from "@/lib/engine/kafka/stretch";
import type { Others } from "@/lib/engine/others";
import { authoredSql, columnsNamedBy, wordsIn } from "@/lib/engine/plan";
import { type Finding, judgeSchema, resultOf } from "@/lib/engine/verdicts";
import { known, sumBy } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import { columnsOf, type Rule } from "@/lib/model/contract/rules";
import { type Contract, modeOf } from "@/lib/model/contract/schema";
import type { TopicSource } from "@/lib/model/contract/source";
import { STREAM_LIMITS } from "@/lib/model/limits";
import { charactersIn } from "@/lib/model/quarantine/row";
import { NO_COUNTS } from "@/lib/model/streams/counts";
import { EVENT_TIME, streamSettingsOf } from "@/lib/model/streams/plan";
import type { Remark, SentWindow } from "@/lib/model/streams/report";
import { timeMessages } from "./delays";
import { brokenRows, malformedRows } from "./held";
import { Keys } from "./keys";
import { type Lines, linesOf } from "./lines";
import { evaluateAroundFaults } from "./throwing";

export interface StreamContract extends Others {
  contract: Contract;
  version: string;
  source: TopicSource;
  rules: Rule[];
  /** Told of values whose spelling cannot be worked out. */
  onAmbiguity(why: string): void;
}

export type Judged = Omit<SentWindow, "at">;

/** Too much of a window is quarantined to store at once. This many of its messages should do. */
export interface Overflow {
  fitting: number;
}

/** The window's text, split into a column for each of `keys`. */
interface Parsed {
  lines: Lines;
  stretches: Stretch[];
  keys: string[];
  from: string;
}

/** A column is `sure` unless it is only a word in some SQL, which is a column once a message has had it. */
function namesIn({ contract, rules }: StreamContract): { sure: string[]; words: string[] } {
  const times = [streamSettingsOf(contract).eventTime ?? [], contract.freshness?.column ?? []].flat();
  const words = [...rules.flatMap((rule) => [...columnsNamedBy(rule), ...wordsIn(authoredSql(rule))]), ...times];
  return {
    sure: [...columnsOf(contract).keys(), ...rules.flatMap((rule) => (rule.test === "values" ? rule.column : []))],
    words,
  };
}

function emptyWindow(stretches: Stretch[]): Judged {
  const sum = (count: (stretch: Stretch) => number): number => sumBy(stretches, (each) => count(each));
  const [tombstones, unread] = [sum((each) => each.tombstones.length), sum(({ from, readFrom }) => readFrom - from)];
  const counts = { ...NO_COUNTS, messages: messagesIn(stretches), tombstones, unread };
  return { spans: spansOf(stretches), counts, remarks: [], newest: null, quarantine: [] };
}

export class WindowJudge {
  private readonly keys: Keys;

  constructor(
    private readonly session: Session,
    contracts: StreamContract[],
  ) {
    const wanted = new Map<string, boolean>();
    for (const each of contracts) {
      const { sure, words } = namesIn(each);
      const types = new Map(Array.from(columnsOf(each.contract), ([name, { type }]) => [columnKey(name), type]));
      for (const key of [...sure, ...words].map(columnKey))
        wanted.set(key, wanted.get(key) || types.get(key) !== "double");
    }
    this.keys = new Keys(wanted);
  }

  /** The columns of a contract, each with the keys that may hold it. */
  private columnsFor(subject: StreamContract): Map<string, string[]> {
    const { sure, words } = namesIn(subject);
    const names = new Map<string, string>();
    for (const name of [...sure, ...words.filter((word) => this.keys.spellingsOf(word).length > 0)])
      if (!names.has(name.toLowerCase())) names.set(name.toLowerCase(), name);
    return new Map(Array.from(names.values(), (name) => [name, this.keys.spellingsOf(name)]));
  }

  private async parse(stretches: Stretch[], contracts: StreamContract[]): Promise<Parsed> {
    const { session } = this;
    this.keys.beginWindow();
    const lines = await linesOf(session, stretches, this.keys);
    const keys = [...new Set(contracts.flatMap((each) => [...this.columnsFor(each).values()].flat()))];
    const cells = cellsOf("text", pathsOf(keys), this.keys.mayHaveLongDecimals);
    const columns = keys.map((_, index) => `, cells[${index + 1}] AS k${index}`).join("");
    const select = `(SELECT true AS is_message ${columns} FROM (SELECT ${cells} AS cells FROM ${lines.relation}))`;
    // Storing the text would only cost a lone contract time.
    if (contracts.length === 1) return { lines, stretches, keys, from: select };
    const table = session.newName("cells");
    await session.run(`CREATE TEMP TABLE ${table} AS ${select}`);
    return { lines, stretches, keys, from: table };
  }

  /** What the engine cannot find, as it sees neither the malformed messages nor the keys that no rule names. */
  private findingOf(rule: Rule, { contract }: StreamContract, { lines }: Parsed): Finding | undefined {
    if (rule.test === "wellFormed") return { status: "pass", passed: lines.count, failed: lines.malformed.length };
    if (rule.test !== "schema") return undefined;
    const declared = new Set([...columnsOf(contract).keys()].map(columnKey));
    return judgeSchema(
      rule,
      [...this.keys.present].filter((key) => !declared.has(columnKey(key))),
      false,
    );
  }

  private async judgeOne(subject: StreamContract, parsed: Parsed): Promise<Judged | Overflow> {
    const { contract, source, rules, onAmbiguity } = subject;
    const { lines, stretches, keys, from } = parsed;
    const fields = Array.from(this.columnsFor(subject), ([name, spellings]) => ({
      name,
      value: `coalesce(${spellings.map((key) => `k${keys.indexOf(key)}`).join(", ") || "NULL::VARCHAR"})`,
      storage: "VARCHAR",
    }));
    const mode = modeOf(contract);
    const files = [{ name: source.topic, path: "", format: "jsonl", stamp: "" } as const];
    const scan = { fields, from: () => from, malformed: async () => undefined, notes: [], onAmbiguity };
    const { workspace, ledger } = await evaluateAroundFaults(rules, (tried) =>
      evaluate(
        this.session,
        { ...subject, rules: tried, files, mode, delivery: undefined, published: [], isNewest: true, now: Date.now() },
        (session, request) => readScan(session, request, scan),
      ),
    );
    if (ledger.received !== lines.count)
      throw new Error(`${ledger.received} of a window's ${lines.count} lines were read`);

    const window = emptyWindow(stretches);
    const quarantined = mode === "load" ? ledger.quarantined + lines.malformed.length : 0;
    const overflow = (excess: number): Overflow => ({
      fitting: Math.floor((0.8 * window.counts.messages) / excess) || 1,
    });
    if (quarantined > 0 && !streamSettingsOf(contract).sample) {
      if (quarantined > STREAM_LIMITS.quarantinedRows) return overflow(quarantined / STREAM_LIMITS.quarantinedRows);
      const broken = ledger.quarantined > 0 ? await brokenRows(workspace, contract, lines, this.keys.present) : [];
      window.quarantine = [...broken, ...malformedRows(contract, lines.malformed)];
      const excess = sumBy(window.quarantine, (row) => charactersIn(row)) / STREAM_LIMITS.quarantinedCharacters;
      if (excess > 1 && window.counts.messages > 1) return overflow(excess);
    }
    const results = rules.map((rule) =>
      resultOf(rule, this.findingOf(rule, subject, parsed) ?? known(workspace.findings, rule)),
    );
    const checks = results.flatMap(({ name, passed = 0, failed }) =>
      failed === undefined ? [] : { name, judged: passed + failed, failed },
    );
    const remarks = results.flatMap(({ name, status, failed, message = "" }): Remark[] =>
      status === "pass" || status === "skipped" || (failed !== undefined && status !== "error")
        ? []
        : [{ name, status, message }],
    );
    const { delays, newest } = await timeMessages(this.session, contract, { table: workspace.table, lines, stretches });
    if (source.eventTime) {
      const timed = sumBy(delays, ([, messages]) => messages);
      checks.push({ name: EVENT_TIME, judged: lines.count, failed: lines.count - timed });
    }
    return {
      ...window,
      counts: { ...window.counts, dropped: ledger.dropped, quarantined, checks, delays },
      remarks,
      newest,
    };
  }

  /** Gives a window for each contract. */
  async judge(stretches: Stretch[], contracts: StreamContract[]): Promise<Judged[] | Overflow> {
    if (messagesIn(stretches) === 0) return contracts.map(() => emptyWindow(stretches));
    return this.session.afresh(async () => {
      const parsed = await this.parse(stretches, contracts);
      const windows: Judged[] = [];
      for (const each of contracts) {
        const judged = await this.judgeOne(each, parsed);
        if ("fitting" in judged) return judged;
        windows.push(judged);
      }
      return windows;
    });
  }
}
