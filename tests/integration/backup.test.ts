import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { unseal } from "@/lib/platform/sealing";
import { db } from "@/lib/platform/store/current";
import { shippedMigrations } from "@/lib/platform/store/migrate";
import { restoreBackup } from "@/lib/services/backup/restore";
import { takeBackup } from "@/lib/services/backup/take";
import { FILLED, keptStore } from "../support/fill-store";
import { allTables, asVersion, goTo, newFolder, newPlace, openAt, PROVIDER, withMigration } from "../support/places";
import { runSluice, startServer } from "../support/server";

const KEPT = keptStore(shippedMigrations().at(-1));

const restoreAt = async (place, path, options?) => restoreBackup(await goTo(place), path, options);

async function backUp(place) {
  const path = join(newFolder(), "backup.sluice");
  await takeBackup(await goTo(place), path);
  return path;
}

async function tablesAt(place) {
  await openAt(place);
  return allTables();
}

function fileOf(content) {
  const path = join(newFolder(), "other.sluice");
  writeFileSync(path, content);
  return path;
}

test("a backup taken while runs arrive is of one moment, and only its owner can read it", async () => {
  const [from, to] = [await newPlace(), await newPlace("sqlite")];
  const server = await startServer({ dataDir: from.SLUICE_DATA_DIR, env: from });
  onTestFinished(() => void server.stop());
  let sent = 0;
  async function send() {
    const run = {
      dataset: "shop.orders",
      id: `${sent}`,
      at: new Date().toISOString(),
      rows: { received: 10, dropped: 0 },
    };
    await server.api.sendRuns({ ...run, checks: [{ name: "has_id", status: "pass" }] });
    sent += 1;
  }
  await send();
  const path = join(newFolder(), "backup.sluice");
  let taken;
  server.sluice(["backup", path]).then((ended) => (taken = ended));
  while (!taken) await send();
  expect(taken.code, taken.stderr).toBe(0);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await server.api.get("audit")).items[0]).toMatchObject({ action: "backup.take" });
  await expect(restoreAt(from, path, { replace: true })).rejects.toThrow(/Sluice is running on/);
  await server.stop();

  expect(await runSluice(["restore", path], { env: to })).toMatchObject({ code: 0 });
  await openAt(to);
  const runs = await db().prisma.run.count();
  expect(runs).toBeGreaterThan(0);
  expect(runs).toBeLessThan(sent);
  expect(await db().prisma.result.count()).toBe(runs);
  expect((await db().prisma.datasetDay.aggregate({ _sum: { received: true } }))._sum.received).toBe(runs * 10);
});

test("doubles, text and the next id come through both stores unchanged", async () => {
  const [first, second, third] = [await newPlace("sqlite"), await newPlace(), await newPlace("sqlite")];
  await openAt(first);
  const doubles = fc.sample(fc.double({ noNaN: true, min: 1e-30, max: 1e30 }), { numRuns: 2000, seed: 1 });
  const texts = [
    "",
    "\\N",
    "\\.",
    "a\r\n\tb\\",
    '{"end":true}',
    '\n{"table":"Run"}\n',
    "\u0001\u0002\u2028",
    "😀",
    "1.0",
  ];
  const numbers = [...doubles, 0.1, -0.1, 1 / 3, 2 ** 53, 2 ** 63, 1e18, 0];
  const data = numbers.map((until, at) => ({ name: `${at}`, holder: texts[at % texts.length], until }));
  await db().prisma.lease.createMany({ data });
  const { id } = await db().prisma.team.create({ data: { name: "gone" } });
  await db().prisma.team.deleteMany();
  const before = await allTables();

  await restoreAt(second, await backUp(first));
  await restoreAt(third, await backUp(second));
  for (const place of [second, third]) {
    expect(await tablesAt(place)).toEqual(before);
    expect(await db().prisma.team.create({ data: { name: "next" } })).toMatchObject({ id: id + 1 });
  }
});

test("secrets open under the destination's key, or else under the backup's, which is kept private", async () => {
  const [withKey, without] = [
    await newPlace(PROVIDER, "another-key-of-at-least-32-characters"),
    await newPlace("sqlite"),
  ];
  for (const place of [withKey, without]) {
    await restoreAt(place, KEPT);
    await openAt(place);
    expect(unseal((await db().prisma.channel.findFirst()).secrets)).toContain(FILLED.webhook);
  }
  for (const name of ["secret.key", "sluice.db"])
    expect(statSync(join(without.SLUICE_DATA_DIR, name)).mode & 0o777).toBe(0o600);
});

test("a restore that is refused or fails leaves the store as it was", async () => {
  const place = await newPlace();
  await openAt(place);
  await db().prisma.team.create({ data: { name: "ours" } });
  const before = await allTables();
  await expect(restoreAt(place, KEPT)).rejects.toThrow(/holds data.*--replace/);

  const whole = readFileSync(KEPT);
  const text = gunzipSync(whole).toString();
  const refusals = [
    [whole.subarray(0, whole.length / 2), /is cut off/],
    [whole.subarray(0, -1), /is cut off/],
    [gzipSync(text.replace('{"end":true}\n', "")), /is cut off/],
    [Buffer.concat([whole.subarray(0, -8), Buffer.alloc(4), whole.subarray(-4)]), /content has changed/],
    ["id,amount\n1,2\n", /not a Sluice backup/],
    [gzipSync("id,amount\n1,2\n"), /not a Sluice backup/],
    [gzipSync(text.replace(/"migration":"\w+"/, '"migration":"9999_later"')), /newer Sluice/],
    [gzipSync(text.replace('{"table":"Team"', '{"table":"Other"')), /tables are not those of/],
  ];
  for (const [content, message] of refusals)
    await expect(restoreAt(place, fileOf(content), { replace: true })).rejects.toThrow(message);
  const failing = withMigration("SELECT no_such_column");
  await expect(asVersion(failing, () => restoreAt(place, KEPT, { replace: true }))).rejects.toThrow(/no_such_column/);
  expect(await tablesAt(place)).toEqual(before);

  await restoreAt(place, KEPT, { replace: true });
  expect((await tablesAt(place)).Team.join()).not.toContain("ours");
});

test("a backup overwrites no other file, and an absent store gives none", async () => {
  const env = await newPlace();
  const notes = fileOf("notes");
  const refused = await runSluice(["backup", notes], { env });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("is not a backup") });
  expect(readFileSync(notes, "utf8")).toBe("notes");

  const folder = newFolder();
  const absent = await runSluice(["backup", join(folder, "backup.sluice")], { env });
  expect(absent).toMatchObject({ code: 2, stderr: expect.stringContaining("There is no store") });
  expect(readdirSync(folder)).toEqual([]);
  expect(existsSync(join(env.SLUICE_DATA_DIR, "sluice.db"))).toBe(false);
});

test("a store's own file is not taken for a backup", async () => {
  const env = await newPlace();
  const path = join(newFolder(), "sluice.db");
  writeFileSync(path, "SQLite format 3\0");
  const { code, stderr } = await runSluice(["restore", path], { env });
  expect([code, stderr.split("\n").at(-2)]).toEqual([2, `sluice: ${path} is not a Sluice backup.`]);
});
