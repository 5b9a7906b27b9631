// Damaged files through the API and the store. `tests/unit/fuzz` gives the readers many more.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { finishJoins } from "@/lib/services/quarantine/tables/finish";
import { call, get, importText } from "../support/api";
import { newSite } from "../support/engine";
import { IMPORTED_FILES, ROW_VALUE } from "../support/fuzz/files";
import { byteDamage, valueDamage, withBytesChanged, withValuesChanged } from "../support/fuzz/mutations";
import { expectClear, FUZZ_TIMEOUT, fuzz } from "../support/fuzz/run";
import { resetStore } from "../support/store";

const datasets = async () => (await get("datasets?limit=500")).items;

/** The account's first line counts the file's records, unless it took none. */
function recordsIn({ lines: [first], skipped }) {
  const taken = first && !/^(datasets|consumers|checks)$/.test(first.what) ? first.added + first.known : 0;
  return taken + skipped.reduce((sum, { count }) => sum + count, 0);
}

/** Gives the account, or nothing for a file that was refused. */
async function importTwice({ hints = {}, before = [] }, body) {
  await resetStore();
  for (const text of before) await importText("earlier", text);
  const known = await datasets();
  const send = () => call("POST", `imports?${new URLSearchParams(hints)}`, body).finally(finishJoins);
  const first = await send();
  expect([200, 400, 409, 413], first.text).toContain(first.status);
  expect(first.text).not.toMatch(ROW_VALUE);
  if (first.status !== 200) {
    expectClear(first.body.error.message);
    expect(await datasets()).toHaveLength(known.length);
    return undefined;
  }
  const again = await send();
  expect(again.status, again.text).toBe(200);
  expect(again.body.lines.filter(({ added }) => added > 0)).toEqual([]);
  await get("overview");
  // A URL resolves a name made of dots.
  for (const { name } of (await datasets()).filter(({ name }) => !/^\.\.?$/.test(name)))
    for (const { rows } of (await get(`datasets/${encodeURIComponent(name)}/runs`)).items)
      if (rows) expect(rows.accepted + rows.dropped + rows.quarantined).toBe(rows.received);
  return first.body;
}

const anyFile = fc.noBias(fc.constantFrom(...IMPORTED_FILES.map(({ name }) => name)));
const fileNamed = (wanted) => IMPORTED_FILES.find(({ name }) => name === wanted);
const options = { timeout: FUZZ_TIMEOUT };

test("a file with odd values is stored once with an account that adds up, or not at all", options, () =>
  fuzz("values", 20, fc.tuple(anyFile, valueDamage), async ([name, changes]) => {
    const file = fileNamed(name);
    const text = withValuesChanged(file, changes);
    const account = await importTwice(file, text);
    if (!account || !file.hasRecordPerLine) return;
    const records = text.split("\n").flatMap((line) => JSON.parse(line));
    expect(recordsIn(account), JSON.stringify(account)).toBe(records.length);
  }),
);

test("a file with damaged bytes is stored once, or not at all", options, () =>
  fuzz("bytes", 10, fc.tuple(anyFile, byteDamage), async ([name, changes]) => {
    await importTwice(fileNamed(name), withBytesChanged(fileNamed(name).text, changes));
  }),
);

test("a damaged gzip file is refused, unless all of it can still be read", options, () => {
  const file = fileNamed("lakeflow/events.ndjson");
  return fuzz("gzip", 2, byteDamage, async (changes) => {
    const account = await importTwice(file, withBytesChanged(gzipSync(file.text), changes));
    if (account) expect(recordsIn(account)).toBe(file.text.trim().split("\n").length);
  });
});

test("a damaged Parquet file is stored once, or not at all", options, async () => {
  const site = newSite();
  const rows = [1, 2, 3].map((id) => [id, "private@example.com", "has_email"]);
  const { path } = await site.save(
    { types: { id: "integer", email: "text", failure_reasons: "text" }, rows },
    "parquet",
  );
  const whole = readFileSync(site.path(path));
  const hints = { dataset: "shop.orders", at: "2025-03-02T10:00:00Z" };
  await fuzz("parquet", 2, byteDamage, async (changes) => {
    await importTwice({ hints }, withBytesChanged(whole, changes));
  });
});
