import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { readSettings } from "@/lib/platform/settings";
import { insertForIds } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { selectRows } from "@/lib/platform/store/dialect";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const teamNames = async () => (await db().prisma.team.findMany({ orderBy: { name: "asc" } })).map(({ name }) => name);

test("a write made while another request's transaction is open survives that transaction's rollback", async () => {
  let plainWrite;
  const failing = transact(async (tx) => {
    await tx.prisma.team.create({ data: { name: "rolled back" } });
    plainWrite = Promise.resolve(db().prisma.team.create({ data: { name: "acknowledged" } }));
    await sleep(50);
    throw new Error("undo");
  });
  await expect(failing).rejects.toThrow("undo");
  await plainWrite;
  expect(await teamNames()).toEqual(["acknowledged"]);
});

test("concurrent transactions each happen once, and get their own revision", async () => {
  const revisions = await Promise.all(
    Array.from({ length: 200 }, (_, index) =>
      transact(async (tx) => {
        await tx.prisma.team.create({ data: { name: `team ${index}` } });
        return tx.revision;
      }),
    ),
  );
  expect(new Set(revisions).size).toBe(200);
  expect(await teamNames()).toHaveLength(200);
});

test("what was stored is there after reopening", async () => {
  const ids = await transact((tx) => insertForIds(tx, "Team", { name: "text" }, [{ name: "b" }, { name: "a" }]));
  await closeStore();
  await openStore(readSettings());
  expect(await db().prisma.team.findMany({ orderBy: { id: "asc" } })).toEqual([
    { id: ids[0], name: "b" },
    { id: ids[1], name: "a" },
  ]);
});

test("a raw column keeps its fractions and large counts whatever its first row holds", async () => {
  const rows = [0, 0.081, 999_999_999_999_999, null].map((rate) => ({ rate }));
  expect(await db().query(selectRows({ rate: "float" }, rows))).toEqual(rows);
});

test("a store written by a newer version is refused untouched", async () => {
  await db().execute(sql`INSERT INTO "Migration" VALUES ('9999_future')`);
  await closeStore();
  await expect(openStore(readSettings())).rejects.toThrow("written by a newer Sluice (migration 9999_future)");
});
