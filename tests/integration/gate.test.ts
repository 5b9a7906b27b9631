import { afterEach, describe, expect, test, vi } from "vitest";
import { HOUR } from "@/lib/model/time";
import { addToken, addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => vi.useRealTimers());

let sent = 0;
let lastAt = 0;

/** Each is newer than the one before it. */
function run(dataset, checks, rest = {}) {
  lastAt = Math.max(Date.now(), lastAt + 1);
  const results = Object.entries(typeof checks === "string" ? { ok: checks } : checks);
  const at = new Date(lastAt).toISOString();
  return { dataset, id: `run-${++sent}`, at, checks: results.map(([name, status]) => ({ name, status })), ...rest };
}
afterEach(() => {
  lastAt = 0;
});

const load = (dataset, delivery, stopped, rest = {}) =>
  run(dataset, stopped ? "fail" : "pass", { delivery, stopped, rows: { received: 100, dropped: 0 }, ...rest });
const gate = (name, query = "", options?) => get(`datasets/${name}/gate?${query}`, options);
const stateOf = async (name, query?) => (await gate(name, query)).state;
const brief = (findings) => findings.map(({ type, path }) => `${type} ${path.join(">")}`);
const override = (name, options?, hours = 2) =>
  call("POST", `datasets/${name}/gate/override`, { hours, reason: "Known, and harmless today." }, options);

function passTime(hours) {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  vi.setSystemTime(now + hours * HOUR);
}

describe("the gate", () => {
  test("closes for a fault anywhere upstream, gives the path, and opens on recovery", async () => {
    await sendRuns(
      run("raw", "fail", { owner: "feeds" }),
      run("clean", "warn", { inputs: ["raw", "lookup"] }),
      run("mart", "pass", { inputs: ["clean"], consumers: [{ name: "Revenue" }] }),
    );
    expect(await gate("MART")).toMatchObject({
      state: "closed",
      reasons: [{ type: "unhealthy", owner: "feeds", because: "ok failed.", path: ["raw", "clean", "mart"] }],
    });
    expect(brief((await gate("consumer:revenue")).reasons)).toEqual(["unhealthy raw>clean>mart>Revenue"]);
    await sendRuns(run("raw", "pass"));
    expect(await gate("mart")).toMatchObject({
      state: "open",
      reasons: [],
      upstream: { datasets: 3, unmonitored: 1, firstUnmonitored: ["lookup"] },
    });
    expect(await stateOf("consumer:revenue")).toBe("open");
  });

  test("is never open when it cannot tell, and closed outranks unknown", async () => {
    await sendRuns(
      run("broken", "error"),
      run("blank", {}),
      run("bad", "fail"),
      run("gone", "pass", { at: hoursAgo(1) }),
      run("a", "pass", { inputs: ["broken", "unchecked"] }),
      run("b", "pass", { inputs: ["blank"] }),
      run("c", "pass", { inputs: ["broken", "bad"] }),
    );
    await ok("PATCH", "datasets/gone", { retired: true });
    for (const name of ["broken", "blank", "a", "b", "unchecked", "gone"])
      expect(await stateOf(name), name).toBe("unknown");
    expect(await gate("c")).toMatchObject({ state: "closed", reasons: [{ dataset: "bad" }, { dataset: "broken" }] });
    expect((await call("GET", "datasets/nothing/gate")).status).toBe(404);
    expect((await call("GET", "datasets/a/gate?environment=staging")).status).toBe(404);
    expect((await call("GET", "datasets/a/gate?sinse=today")).body.error.message).toContain("sinse");
  });

  test("offers the whole name for a part of one, but not to a token that may only send", async () => {
    await sendRuns(run("shop.main.orders", "pass"), run("shop.main.old_orders", "pass"));
    const refusalFor = async (options?) =>
      (await call("GET", "datasets/orders/gate", undefined, options)).body.error.message;
    expect(await refusalFor()).toMatch(/such as shop\.main\.orders\.$/);
    expect(await refusalFor(await addToken("ingest"))).toBe("There is no dataset named orders in production.");
  });

  test("sees a deadline pass without waiting for the sweep", async () => {
    await sendRuns(run("raw", "pass"), run("mart", "pass", { inputs: ["raw"] }));
    expect(await stateOf("mart")).toBe("open");
    passTime(7 * 24 + 1);
    await sendRuns(run("mart", "pass"));
    expect(brief((await gate("mart")).reasons)).toEqual(["unknown raw>mart"]);
  });

  test("lists twenty reasons, its own and then the furthest, and counts the rest", async () => {
    await sendRuns(...Array.from({ length: 60 }, (_, n) => run(`t${n}`, "fail", { inputs: n ? [`t${n - 1}`] : [] })));
    const { reasons, moreReasons } = await gate("t59");
    expect(reasons.slice(0, 3).map(({ dataset }) => dataset)).toEqual(["t59", "t0", "t1"]);
    expect([reasons.length, moreReasons, reasons[1].hops]).toEqual([20, 40, 59]);
    expect(reasons[1].path.slice(24, 26)).toEqual(["t24", "t35"]);
  });

  test("tells an ingest token the answer and the path, and no more", async () => {
    await sendRuns(run("raw", { secret_check: "fail" }, { owner: "secret-team" }), run("other", "error"));
    await sendRuns(run("mart", "pass", { inputs: ["raw", "other", "secret_lookup"] }));
    await ok("POST", "datasets/raw/gate/override", { hours: 1, reason: "secret reason" });
    const token = await addToken("ingest", { environment: "production" });
    const answer = await gate("mart", "", token);
    expect([answer.state, brief(answer.reasons)]).toEqual(["unknown", ["unknown other>mart"]]);
    expect(JSON.stringify([answer, await gate("raw", "", token)])).not.toMatch(/secret|admin/);
    expect((await call("GET", "datasets/mart/gate?environment=staging", undefined, token)).status).toBe(403);
    expect((await override("mart", token)).status).toBe(403);
  });
});

describe("asking about inputs", () => {
  test("never blocks the build that would mend the dataset", async () => {
    await sendRuns(run("raw", "pass"), run("mart", "fail", { inputs: ["raw", "mart", "new"] }));
    expect([await stateOf("mart"), await stateOf("mart", "inputs=true")]).toEqual(["closed", "open"]);
    expect(await stateOf("new", "inputs=true")).toBe("open");
    await sendRuns(run("raw", "fail"));
    expect(brief((await gate("mart", "inputs=true")).reasons)).toEqual(["unhealthy raw>mart"]);
  });

  test("cannot lock a cycle", async () => {
    await sendRuns(
      run("a", "pass", { inputs: ["c"] }),
      run("b", "fail", { inputs: ["a", "b"] }),
      run("c", "pass", { inputs: ["b"] }),
    );
    expect(brief((await gate("a")).reasons)).toEqual(["unhealthy b>c>a"]);
    expect([await stateOf("a", "inputs=true"), await stateOf("b", "inputs=true")]).toEqual(["closed", "open"]);
    await sendRuns(run("a", "fail"));
    expect(await gate("b", "inputs=true")).toMatchObject({ state: "open", notes: [{ dataset: "a", inCycle: true }] });
    await sendRuns(run("outside", "fail"), run("a", "fail", { inputs: ["outside"] }));
    expect(brief((await gate("b", "inputs=true")).reasons)).toEqual(["unhealthy outside>a>b"]);
  });
});

describe("since", () => {
  test("needs a result that new, and one that was skipped is none", async () => {
    await sendRuns(run("mart", "pass", { at: hoursAgo(20) }), run("mart", "skipped"));
    expect(await gate("mart", "since=6h")).toMatchObject({ state: "unknown", awaited: 1 });
    expect(await stateOf("mart", `since=${hoursAgo(21)}`)).toBe("open");
    await sendRuns(run("mart", "pass"));
    expect(await stateOf("mart", "since=6h")).toBe("open");
    for (const since of ["2027-01-02T02:00", "yesterdayish", "2027-02-30", hoursAgo(-3)])
      expect((await call("GET", `datasets/mart/gate?since=${since}`)).status, since).toBe(400);
  });

  test("is not met by checking yesterday's delivery again", async () => {
    await sendRuns(load("feed", "2027-01-01", false, { at: hoursAgo(20) }), load("feed", "2027-01-01", false));
    await sendRuns(load("export", "all", false, { at: hoursAgo(20) }), load("export", "all", false));
    expect((await gate("feed", "since=6h")).reasons[0].because).toContain("No new delivery");
    expect(await stateOf("export", "since=6h")).toBe("open");
    await sendRuns(load("feed", "2027-01-02", true));
    expect(await gate("feed", "since=6h")).toMatchObject({ state: "closed", awaited: 0 });
    await sendRuns(load("feed", "2027-01-01", false));
    expect(await stateOf("feed", "since=6h")).toBe("unknown");
    await sendRuns(load("feed", "2027-01-02", false));
    expect(await stateOf("feed", "since=6h")).toBe("open");
  });

  test("with inputs, waits for the nearest monitored dataset on each way up", async () => {
    await sendRuns(
      run("old_source", "pass", { at: hoursAgo(30) }),
      run("orders", "pass", { at: hoursAgo(20), inputs: ["old_source"] }),
      { dataset: "view", id: "1", at: hoursAgo(20), total: 5, inputs: ["orders"] },
      run("mart", "pass", { at: hoursAgo(20), inputs: ["view"] }),
    );
    expect(brief((await gate("mart", "inputs=true&since=6h")).reasons)).toEqual(["awaited orders>view>mart"]);
    await sendRuns(run("orders", "pass"));
    expect(await stateOf("mart", "inputs=true&since=6h")).toBe("open");
    expect(await stateOf("old_source", "inputs=true&since=6h")).toBe("unknown");
  });
});

describe("a delivery that was never published", () => {
  const hole = () =>
    sendRuns(load("feed", "mon", true), load("feed", "tue", false), run("mart", "pass", { inputs: ["feed"] }));

  test("is listed downstream after a later load has made the dataset healthy, until it loads", async () => {
    await hole();
    expect(await gate("mart")).toMatchObject({
      state: "open",
      notes: [{ path: ["feed", "mart"], because: "Delivery mon was stopped and never published." }],
    });
    await sendRuns(load("feed", "tue", true), load("feed", "mon", false));
    expect(await gate("mart")).toMatchObject({ state: "open", notes: [] });
  });

  test("closes the gate where the dataset chooses, but not for its own load, and can be written off", async () => {
    await hole();
    await ok("PATCH", "datasets/feed/gate/settings", { closeOn: ["unpublished"] });
    expect([await stateOf("mart"), await stateOf("feed", "inputs=true")]).toEqual(["closed", "open"]);
    expect((await call("POST", "datasets/feed/gate/write-offs", { delivery: "tue", reason: "x" })).status).toBe(404);
    await ok("POST", "datasets/feed/gate/write-offs", { delivery: "mon", reason: "A holiday." });
    expect(await gate("mart")).toMatchObject({ state: "open", notes: [] });
    expect((await get("audit")).items[0]).toMatchObject({ action: "gate.write-off", detail: "mon: A holiday." });
  });
});

describe("an override", () => {
  test("is for the owning team, needs a reason, is audited, and ends or is revoked", async () => {
    await sendRuns(run("raw", "fail", { owner: "Feeds" }), run("fine", "pass"));
    await ok("POST", "teams", { name: "feeds" });
    const owner = await addUser("editor", { teams: ["feeds"] });
    for (const other of [await addUser("steward"), await addUser("viewer", { teams: ["feeds"] })])
      expect((await override("raw", other)).status).toBe(403);
    expect((await call("POST", "datasets/raw/gate/override", { hours: 1, reason: " " })).status).toBe(400);
    expect((await override("raw", owner, 169)).status).toBe(400);
    expect((await override("fine")).status).toBe(409);

    expect((await override("raw", owner)).body).toMatchObject({ state: "open", override: { by: owner.email } });
    expect((await get("audit")).items[0]).toMatchObject({ action: "gate.override", actor: owner.email });
    expect((await get("datasets/raw")).health).toBe("unhealthy");
    await ok("DELETE", "datasets/raw/gate/override", undefined, owner);
    expect(await gate("raw")).toMatchObject({ state: "closed", override: null });
    await override("raw", owner);
    passTime(2.1);
    expect(await gate("raw")).toMatchObject({ state: "closed", override: null });
  });

  test("holds on the paths through its dataset, and on no other", async () => {
    await sendRuns(
      run("raw", "fail"),
      run("left", "pass", { inputs: ["raw"] }),
      run("below", "pass", { inputs: ["left"] }),
      run("mid", "pass", { inputs: ["raw"] }),
      run("right", "pass", { inputs: ["mid"] }),
      run("both", "pass", { inputs: ["left", "right"] }),
    );
    await override("left");
    expect(await gate("below")).toMatchObject({ state: "open", notes: [{ override: { dataset: "left" } }] });
    expect([await stateOf("raw"), await stateOf("left", "inputs=true")]).toEqual(["closed", "open"]);
    expect(brief((await gate("both")).reasons)).toEqual(["unhealthy raw>mid>right>both"]);
    await override("raw");
    expect(await stateOf("both")).toBe("open");
  });

  test("covers no later fault, nor the same one back after a recovery, nor a missing result", async () => {
    await sendRuns(run("raw", { a: "fail", b: "pass" }, { at: hoursAgo(2) }));
    await override("raw");
    expect(await stateOf("raw", "since=1h")).toBe("unknown");
    await sendRuns(run("raw", { a: "fail" }));
    expect(await stateOf("raw")).toBe("open");
    await sendRuns(run("raw", { b: "error" }));
    expect(await stateOf("raw")).toBe("unknown");
    await sendRuns(run("raw", { b: "fail" }));
    expect(await stateOf("raw")).toBe("closed");
    await sendRuns(run("raw", { a: "pass", b: "pass" }), run("raw", { a: "fail" }));
    expect(await stateOf("raw")).toBe("closed");
  });
});
