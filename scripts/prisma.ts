// `generate` writes both Prisma clients. `migration NAME` writes the SQL that takes both stores from the
// last migration's schema to the present one.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const PROVIDERS = ["sqlite", "postgresql"] as const;
const SCHEMA = readdirSync("prisma/schema")
  .sort()
  .map((name) => readFileSync(`prisma/schema/${name}`, "utf8"))
  .join("\n");
const MIGRATIONS = "prisma/migrations";
const MIGRATED_SCHEMA = `${MIGRATIONS}/schema.snapshot`;
const SCRATCH = ".cache";

function prisma(args: string[], env: Record<string, string> = {}): string {
  return execFileSync(process.execPath, ["node_modules/prisma/build/index.js", ...args], {
    env: { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1", ...env },
    encoding: "utf8",
  });
}

function derive(schema: string, provider: string, label: string): string {
  const path = `${SCRATCH}/${label}.${provider}.prisma`;
  writeFileSync(path, schema.replace('"sqlite"', `"${provider}"`).replace("generated/sqlite", `generated/${provider}`));
  return path;
}

/** Prisma cannot say so, but a table with a compound key is smaller and quicker in SQLite when stored in key order. */
function clusterByKey(sql: string): string {
  return sql.replace(/(\n {4}PRIMARY KEY \(.*\)\n\));/g, "$1 WITHOUT ROWID;");
}

function writeMigration(name: string): void {
  const number = readdirSync(MIGRATIONS).filter((entry) => /^\d/.test(entry)).length + 1;
  const folder = `${MIGRATIONS}/${String(number).padStart(4, "0")}_${name}`;
  const config = `${SCRATCH}/prisma.config.ts`;
  mkdirSync(folder);
  for (const provider of PROVIDERS) {
    // The engine wants a URL even though comparing two schemas opens no database.
    const url = provider === "sqlite" ? "file:unused" : "postgresql://localhost/unused";
    writeFileSync(config, `export default { datasource: { url: "${url}" } };`);
    const from = existsSync(MIGRATED_SCHEMA)
      ? ["--from-schema", derive(readFileSync(MIGRATED_SCHEMA, "utf8"), provider, "migrated")]
      : ["--from-empty"];
    const to = ["--to-schema", derive(SCHEMA, provider, "schema")];
    const sql = prisma(["migrate", "diff", "--config", config, ...from, ...to, "--script"]);
    writeFileSync(`${folder}/${provider}.sql`, provider === "sqlite" ? clusterByKey(sql) : sql);
  }
  writeFileSync(MIGRATED_SCHEMA, SCHEMA);
}

const [command, name] = process.argv.slice(2);
mkdirSync(SCRATCH, { recursive: true });
mkdirSync(MIGRATIONS, { recursive: true });
if (command === "generate") {
  for (const provider of PROVIDERS) {
    // Generating never runs the migration engine. Naming any file as the engine stops Prisma downloading it.
    prisma(["generate", "--schema", derive(SCHEMA, provider, "schema")], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    });
  }
} else if (command === "migration" && name) {
  writeMigration(name);
} else {
  throw new Error("Usage: prisma.ts generate | migration NAME");
}
