import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { contractVersion } from "@/lib/platform/contract-version";
import { addToken, addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { queuedMessages } from "../support/incidents";
import { removeFolder, temporaryFolder } from "../support/server";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const CONTRACT = `dataset: orders
owner: sales
expectations:
  - { name: known, condition: currency = 'EUR' }  # for now
  - { name: has_id, condition: id > 0, action: drop }
  - { name: small, condition: amount < 100, action: warn }
maxDropRate: 10%
`;
const PROMOTED = CONTRACT.replace("'EUR' }", "'EUR', action: quarantine }");

let clock = 0;
const later = () => hoursAgo(10 - ++clock / 100);
const send = (text, rest = {}, options?) =>
  ok("POST", "contracts", { text, file: "/repo/contracts/orders.yml", at: later(), ...rest }, options);
const load = (failed, dropped, rest = {}, check = {}) => ({
  dataset: "orders",
  id: `run-${++clock}`,
  at: later(),
  rows: { received: 1000, dropped },
  checks: [{ name: "known", action: "warn", failed, passed: 1000 - failed, ...check }],
  ...rest,
});
const forecast = (check = "known") => get(`datasets/orders/checks/${check}/forecast`);
const propose = (action = "quarantine", check = "known", options?) =>
  call("POST", `datasets/orders/checks/${check}/promotions`, { action, reason: "It is always wrong." }, options);
const approve = async (action?, check?) => ok("POST", `promotions/${(await propose(action, check)).body.id}/approve`);
const stateOf = async ({ id }) => (await get(`promotions/${id}`)).state;
const span = (least, most = least) => ({ least, most });

describe("the forecast", () => {
  test("gives ranges where rules overlap, and counts the loads that maxDropRate would stop", async () => {
    await send(CONTRACT);
    await sendRuns(load(0, 5), load(30, 0), load(30, 10), load(60, 60), load(200, 20));
    const { effects, ...history } = await forecast();
    expect(history).toMatchObject({ loads: 5, runsBroken: 4, rowsBroken: 320, maxDropRate: 0.1 });
    const removal = { rowsRemoved: span(50, 100), loadsStopped: span(1, 2), rowsHeldBack: span(980, 1920) };
    expect(effects).toMatchObject([removal, removal, { rowsRemoved: span(0), loadsStopped: span(3, 4) }]);
  });

  test("counts a delivery once, and leaves out stopped loads and runs of another rule", async () => {
    const old = CONTRACT.replace("'EUR'", "'USD'");
    await send(old);
    await sendRuns(load(500, 0, { contract: contractVersion(old) }));
    await send(CONTRACT);
    await sendRuns(load(40, 0, { delivery: "mon" }), load(4, 0, { delivery: "mon" }), load(900, 0, { stopped: true }));
    await sendRuns(load(0, 0, {}, { status: "error", failed: null, passed: null }));
    expect(await forecast()).toMatchObject({
      leftOut: { stopped: 1, replaced: 1, otherRule: 1 },
      runsInError: 1,
      effects: [{ rowsRemoved: span(4), loadsStopped: span(1) }, {}, { loadsStopped: span(2) }],
    });
  });

  test("an audit removes nothing, so it can only be made to fail", async () => {
    await sendRuns(load(7, 0, { rows: null }), load(0, 0, { rows: null }));
    const { effects, audits } = await forecast();
    expect([audits, effects[0].rowsRemoved, effects[2].runsFailed, effects[2].loadsStopped]).toEqual([
      2,
      span(0),
      1,
      span(0),
    ]);
    expect((await propose("drop")).body.error.message).toContain("An audit looks at published rows");
  });

  test("without maxDropRate, says which loads would pass the dataset's limit", async () => {
    await sendRuns(load(40, 0), load(51, 0), load(51, 60));
    expect((await forecast()).effects[0]).toMatchObject({ loadsStopped: span(0), loadsOverLimit: span(1) });
  });
});

describe("a proposal", () => {
  test("is anyone's to make, and the owning team's to decide, once", async () => {
    await send(CONTRACT);
    await ok("POST", "teams", { name: "sales" });
    const [viewer, outsider] = [await addUser("viewer"), await addUser("steward")];
    const owner = await addUser("editor", { teams: ["sales"] });
    expect((await propose("drop", "has_id")).status).toBe(409);
    expect((await propose("drop", "known", await addToken("ingest"))).status).toBe(403);
    const { id } = (await propose("drop", "known", viewer)).body;
    expect((await propose("fail")).body.error.message).toContain(`as proposal ${id}`);
    const act = async (verb, user, which = id) => (await call("POST", `promotions/${which}/${verb}`, {}, user)).status;
    expect([await act("approve", viewer), await act("approve", outsider), await act("withdraw", outsider)]).toEqual([
      403, 403, 403,
    ]);
    expect([await act("reject", owner), await act("approve", owner)]).toEqual([200, 409]);

    const second = (await propose("drop", "known", viewer)).body.id;
    expect(await act("withdraw", viewer, second)).toBe(200);
    const third = (await propose("fail", "known", viewer)).body.id;
    expect([await act("approve", owner, third), await act("withdraw", viewer, third)]).toEqual([200, 403]);
    expect((await get("promotions")).items).toMatchObject([{ id: third, decided: { by: owner.email } }]);
    expect((await get("promotions?show=all")).items.map(({ state }) => state)).toEqual([
      "approved",
      "withdrawn",
      "rejected",
    ]);
    expect((await get("promotions?environment=staging")).items).toEqual([]);
    expect((await get("audit")).items[0]).toMatchObject({ action: "promotion.approve", detail: "known to fail" });
  });

  test("for another tool's rule keeps the evidence, and closes when that tool reports the action", async () => {
    await sendRuns(load(3, 0));
    const approved = await approve("drop");
    expect(approved).toMatchObject({ inContract: false, edit: null, evidence: { rowsBroken: 3 } });
    await sendRuns(load(5, 0));
    expect(await get(`promotions/${approved.id}`)).toMatchObject({ state: "approved", evidence: { rowsBroken: 3 } });
    await sendRuns(load(5, 5, {}, { action: "drop" }));
    expect([await stateOf(approved), (await get("promotions")).items]).toEqual(["applied", []]);
  });
});

describe("an approved version", () => {
  test("is not current until it runs, and a check of the old file is told so, also afterwards", async () => {
    const ingest = await addToken("ingest");
    expect((await send(CONTRACT)).notice).toBeNull();
    const approved = await approve();
    expect(approved.edit).toMatchObject({ text: PROMOTED, version: contractVersion(PROMOTED), file: "orders.yml" });
    expect((await get("datasets/orders/contract")).text).toBe(CONTRACT);
    expect((await send(CONTRACT, {}, ingest)).notice).toContain("lacks the promotion of known to quarantine");

    expect(await send(PROMOTED)).toMatchObject({ version: approved.edit.version, notice: null });
    expect(await stateOf(approved)).toBe("applied");
    expect((await call("GET", "datasets/orders/approved-contract")).status).toBe(404);
    expect((await send(CONTRACT)).notice).toContain("known to quarantine");
    expect(await stateOf(approved)).toBe("approved");
    await send(PROMOTED);
    expect((await send(`# Too strict after all.\n${CONTRACT}`)).notice).toBeNull();
    expect(await stateOf(approved)).toBe("lapsed");
  });

  test("holds every approval, and follows other changes to the file", async () => {
    await send(CONTRACT);
    await approve();
    await approve("fail", "small");
    const edited = (text) => text.replace("10%", "20%");
    expect((await send(edited(CONTRACT))).notice).toMatch(/known to quarantine .* and small to fail/);
    expect(await get("datasets/orders/approved-contract")).toMatchObject({
      baseVersion: contractVersion(edited(CONTRACT)),
      text: edited(PROMOTED).replace("action: warn", "action: fail"),
    });
  });

  test.each([
    ["'EUR' }", "'USD' }", "changed the rule"],
    ["'EUR' }", "'EUR', action: drop }", "gave it the action drop"],
    ["name: known", "name: renamed", "removed the check"],
  ])("lapses when the file goes from %s to %s", async (from, to, outcome) => {
    await send(CONTRACT);
    const { id } = await approve();
    expect((await send(CONTRACT.replace(from, to))).notice).toBeNull();
    expect(await get(`promotions/${id}`)).toMatchObject({ state: "lapsed", outcome: expect.stringContaining(outcome) });
  });

  test("that Sluice cannot write says what to do by hand", async () => {
    await send(CONTRACT.replace("'EUR' }", "'EUR', action: &soft warn }").replace("action: warn", "action: *soft"));
    expect((await approve()).edit).toMatchObject({ diff: "", byHand: [expect.stringContaining("that of small too")] });
    expect((await call("GET", "datasets/orders/approved-contract.diff")).status).toBe(409);
  });

  test.each([
    ["orders.yml", "", (text) => text],
    ["our orders.yml", "", (text) => text.replaceAll("\n", "\r\n")],
    ["bestellungen-ü.yml", "\ufeff", (text) => text.trimEnd()],
  ])("comes as a diff that git apply and patch take, for %s", async (name, mark, saved) => {
    const root = temporaryFolder();
    onTestFinished(() => removeFolder(root));
    const folder = join(root, "contracts");
    mkdirSync(folder);
    execFileSync("git", ["init", "-q"], { cwd: root });
    await send(saved(CONTRACT), { file: join(folder, name) });
    await approve();
    const input = await get("datasets/orders/approved-contract.diff");
    for (const [program, argument] of [
      ["git", "apply"],
      ["patch", "-p1"],
    ]) {
      writeFileSync(join(folder, name), mark + saved(CONTRACT));
      execFileSync(program, [argument], { cwd: folder, input, stdio: "pipe" });
      expect(readFileSync(join(folder, name), "utf8"), program).toBe(mark + saved(PROMOTED));
    }
  });
});

test("a proposal is sent to the owning team once, without its reason", async () => {
  await send(CONTRACT);
  await sendRuns(load(30, 0));
  expect([(await propose()).status < 300, (await propose()).status]).toEqual([true, 409]);
  const messages = await queuedMessages();
  expect(messages).toMatchObject([{ team: "sales", kind: "proposed", path: "/datasets/orders?check=known#promotion" }]);
  expect(JSON.stringify(messages)).not.toContain("always wrong");
});
