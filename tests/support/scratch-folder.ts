import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest's global set-up: all temporary files of a run go into one folder, which is removed after it. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "sluice-tests-"));
  // Under root, a PostgreSQL that a test starts runs as another user.
  chmodSync(folder, 0o711);
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
