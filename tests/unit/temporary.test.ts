import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newTemporaryFolder, removeLeftovers } from "@/lib/engine/files/temporary";
import { DAY } from "@/lib/model/time";

const ENDED = spawnSync(process.execPath, ["--version"]).pid;

function leave(folder, name, days) {
  const path = join(folder, name);
  mkdirSync(path);
  writeFileSync(join(path, "rows.jsonl"), "{}");
  const then = new Date(Date.now() - days * DAY);
  utimesSync(path, then, then);
  return path;
}

test("only what an ended process left over a day ago is removed", () => {
  const { path, remove } = newTemporaryFolder();
  const kept = [`draft-${process.pid}-running`, "draft-of-a-person", `other-${ENDED}-a`];
  for (const name of [...kept, `draft-${ENDED}-killed`]) leave(path, name, 2);
  leave(path, `draft-${ENDED}-recent`, 0.5);
  removeLeftovers(path, "draft-");
  expect(new Set(readdirSync(path))).toEqual(new Set([...kept, `draft-${ENDED}-recent`]));
  remove();
  expect(existsSync(path)).toBe(false);
});

test("a new folder is private, and clears away that of a killed command", () => {
  const left = leave(tmpdir(), `sluice-work-${ENDED}-killed`, 2);
  const { path, remove } = newTemporaryFolder();
  expect([existsSync(left), statSync(path).mode & 0o777]).toEqual([false, 0o700]);
  remove();
});
