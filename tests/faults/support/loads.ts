// Lanes that send runs, import files, and repair and release rows, with a record of all that was acknowledged.
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { stringify as toYaml } from "yaml";
import { sql } from "../../support/engine";
import { ORDERS } from "../../support/quarantine";

/** A killed server's lease holds its dataset up for some seconds, so there are several to turn to. */
const FEEDS = 8;
const FEEDS_AT_ONCE = 2;
/** More than an action changes in one transaction, or than an import stores in one. */
const [MANY_ROWS, MANY_RUNS] = [5000, 1500];

const isRepairable = (id) => id % 7 !== 0;

function runOf(dataset, id, quarantined, more = {}) {
  // Few enough bad rows to open no incident.
  const rows = { received: 100 * quarantined + 50, dropped: 1, quarantined };
  const checks = [{ name: "known_currency", action: "quarantine", failed: quarantined }];
  return { dataset, id, at: new Date().toISOString(), rows, checks, ...more };
}

/** JSON lines of runs. A `padded` file is large enough to be spooled to disk and parsed in a child process. */
export function historyOf(dataset, padded) {
  const checks = [{ name: "complete", failed: 0, description: "x".repeat(padded ? 1500 : 1) }];
  const runs = Array.from({ length: MANY_RUNS }, (_, index) => runOf(dataset, `h${index}`, 0, { checks }));
  return { runs, text: runs.map((run) => JSON.stringify(run)).join("\n") };
}

export class Loads {
  feeds = [];
  /** What the answers to calls that were sent again showed. */
  found = { "runs stored but not acknowledged": 0, "imports stored in part": 0 };
  /** By dataset, then by run: the ledger that it must have. */
  private ledgers = new Map();
  private lastRow = 0;

  constructor(
    private clients,
    private random,
  ) {}

  /** Writes and registers the contracts. Every other one has no key, which would hide a row that is delivered twice. */
  async setUp(api, folder) {
    for (let index = 0; index < FEEDS; index++) {
      const [dataset, base] = [`shop.orders_${index}`, join(folder, `feed-${index}`)];
      const feed = { dataset, target: join(base, "out"), released: [], round: undefined, action: undefined };
      const file = join(base, "orders.yml");
      mkdirSync(feed.target, { recursive: true });
      writeFileSync(file, toYaml({ ...ORDERS, dataset, key: index % 2 ? ORDERS.key : undefined }));
      await api.ok("POST", "schedules", { file });
      this.feeds.push(feed);
    }
  }

  start() {
    const { clients, random } = this;
    let imports = 0;
    clients.addLane(async () => {
      await this.sendRun("shop.events", 5);
      await sleep(random() * 100);
    });
    clients.addLane(async () => {
      await this.importHistory(`history.part_${++imports}`, imports % 3 === 0);
      await sleep(random() * 3000);
    });
    for (const feed of this.feeds) clients.addLane(() => this.putRight(feed));
  }

  /** Expects these runs from now on. */
  note(runs) {
    for (const { dataset, id, rows, quarantine = [] } of runs) {
      if (!this.ledgers.has(dataset)) this.ledgers.set(dataset, new Map());
      const closed = { releasing: 0, released: 0, superseded: 0, discarded: 0, expired: 0, external: 0 };
      const accepted = rows.received - rows.dropped - rows.quarantined;
      this.ledgers.get(dataset).set(id, { ...rows, accepted, pending: quarantine.length, ...closed });
    }
  }

  private async sendRun(dataset, rows) {
    const ids = Array.from({ length: rows }, () => ++this.lastRow);
    const quarantine = ids.map((id) => ({
      reasons: ["known_currency"],
      values: { id: String(id), amount: "1.50", currency: "eur", email: isRepairable(id) ? "a@x" : "none" },
    }));
    const run = runOf(dataset, `r${ids[0]}`, rows, { quarantine });
    const { lines } = await this.clients.doing("runs", () =>
      this.clients.insist("runs", "POST", "runs", { runs: [run] }),
    );
    this.found["runs stored but not acknowledged"] += lines[0].known;
    this.note([run]);
    return { run: run.id, ids };
  }

  private async importHistory(dataset, padded) {
    const { runs, text } = historyOf(dataset, padded);
    const { lines } = await this.clients.doing("import", () => this.clients.insist("import", "POST", "imports", text));
    if (lines[0].added > 0 && lines[0].known > 0) this.found["imports stored in part"] += 1;
    this.note(runs);
  }

  /** The server acknowledges an action before it begins it, and must then see it through by itself. */
  private async act(feed, kind, asked) {
    const { clients } = this;
    const body = { dataset: feed.dataset, ...asked, key: randomUUID(), wait: 0 };
    let action = await clients.insist(kind, "POST", `quarantine/${kind}`, body);
    feed.action = action.id;
    await clients.doing(kind, async () => {
      while (action.state !== "done" && action.state !== "failed")
        action = await clients.insist(kind, "GET", `quarantine/actions/${action.id}?wait=60`);
    });
    feed.action = undefined;
    if (action.state === "done") return;
    clients.refusals.push({ kind, message: action.text });
    await sleep(500);
    await this.act(feed, kind, asked);
  }

  private async putRight(feed) {
    const { clients, random } = this;
    await sleep(50 + random() * 200);
    if (clients.isEnding || this.feeds.filter(({ round }) => round === clients.round).length >= FEEDS_AT_ONCE) return;
    feed.round = clients.round;
    const { run, ids } = await this.sendRun(
      feed.dataset,
      random() < 0.25 ? MANY_ROWS : 20 + Math.floor(random() * 600),
    );
    // Adding shows a row that is repaired twice, or not at all.
    const expression = { currency: "upper(currency)", amount: "amount + 1" };
    await this.act(feed, "repair", { filter: { run }, expression });
    await this.act(feed, "release", { filter: { run } });
    const released = ids.filter(isRepairable);
    feed.released.push(...released);
    const states = { released: released.length, pending: ids.length - released.length };
    Object.assign(this.ledgers.get(feed.dataset).get(run), states);
    feed.round = undefined;
  }

  /** Each acknowledged run is there once, with its rows in the right states, and every total agrees. */
  async verifyLedgers(api) {
    let pending = 0;
    for (const [dataset, expected] of this.ledgers) {
      const stored = [];
      let page = { next: "" };
      while (page.next !== null) {
        page = await api.get(`quarantine/ledger?dataset=${dataset}&limit=500&cursor=${encodeURIComponent(page.next)}`);
        stored.push(...page.items);
      }
      expect(stored.length, `runs of ${dataset}`).toBe(expected.size);
      expect(Object.fromEntries(stored.map((ledger) => [ledger.run, ledger])), dataset).toMatchObject(
        Object.fromEntries(expected),
      );
      for (const [count, total] of Object.entries(page.totals))
        expect(total, `${count} in ${dataset}`).toBe(stored.reduce((sum, ledger) => sum + ledger[count], 0));
      const { received, accepted, dropped, quarantined } = page.totals;
      const rolledUp = (await api.get(`datasets/${dataset}/history`)).totals;
      expect(rolledUp, `daily rollups of ${dataset}`).toMatchObject({ received, accepted, dropped, quarantined });
      expect((await api.ok("POST", "quarantine/count", { dataset })).rows, dataset).toBe(page.totals.pending);
      pending += page.totals.pending;
    }
    expect((await api.get("overview")).quarantine.pending).toBe(pending);
  }

  /** Each released row is in its target once, repaired once, and nothing else is. */
  async verifyTargets() {
    for (const { target, released } of this.feeds.filter((feed) => feed.released.length > 0)) {
      const rows = await sql(`
        SELECT amount::TEXT, currency, list(id::INT ORDER BY id) FROM '${target}/*.parquet' GROUP BY ALL`);
      const summary = rows.map(([amount, currency, ids]) => [amount, currency, ids.length]);
      expect(summary, `rows in ${target}`).toEqual([["2.50", "EUR", released.length]]);
      expect(rows[0][2]).toEqual(released);
    }
  }

  counts() {
    const runs = [...this.ledgers.values()].reduce((sum, { size }) => sum + size, 0);
    const released = this.feeds.reduce((sum, feed) => sum + feed.released.length, 0);
    return { runs, "quarantined rows": this.lastRow, "released rows": released };
  }
}
