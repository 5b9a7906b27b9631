// Builds dist/: the command line, and the programs that the server starts.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { BRIEF_COMMANDS, BRIEF_SCRIPT, CODE_CACHE, KEEP_CODE_CACHE } from "@/cli/brief";
import { dependencies } from "@/package.json";

/** A check of a small file is mostly start-up, and loading these as hundreds of modules would double it. */
const BUNDLED = [
  "@duckdb/node-api",
  "commander",
  "croner",
  "csv-parse",
  "fastest-levenshtein",
  "lossless-json",
  "pg",
  "trino-client",
  "yaml",
  "zod",
];

/** Each file here is a program that the server starts. */
const CHILDREN = "lib/jobs/children";

const COMMON: BuildOptions = {
  bundle: true,
  minifyWhitespace: true,
  minifySyntax: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies)
    .filter((name) => !BUNDLED.includes(name))
    .concat("@duckdb/node-bindings", "pg-native"),
};

const ONLY_BRIEF_COMMANDS: Plugin = {
  name: "only-brief-commands",
  setup({ onResolve }): void {
    onResolve({ filter: /^@\/cli\/[\w-]+$/ }, ({ kind, path }) => {
      const isBrief = BRIEF_COMMANDS.includes(path.split(/[/-]/)[2] ?? "");
      return kind === "dynamic-import" && !isBrief ? { external: true } : undefined;
    });
  },
};

/** V8 compiles a function when it is first called, so the cache holds what these runs call. */
function rehearse(): void {
  const folder = mkdtempSync(join(tmpdir(), "sluice-"));
  writeFileSync(join("dist", CODE_CACHE), "");
  writeFileSync(join(folder, "rows.csv"), "id,status,amount,day\n1,paid,2.50,2026-01-31\n2,paid,0,2026-02-01\n");
  for (const command of ["init rows.csv --out c.yml", "profile rows.csv", "check c.yml --out out --no-report"]) {
    const { status, stderr } = spawnSync(process.execPath, [resolve("dist/sluice.js"), ...command.split(" ")], {
      cwd: folder,
      env: { ...process.env, SLUICE_DATA_DIR: folder, [KEEP_CODE_CACHE]: "1" },
    });
    if (status !== 0) throw new Error(`The built \`sluice ${command}\` failed: ${stderr}`);
  }
  rmSync(folder, { recursive: true });
}

export async function bundle(): Promise<void> {
  rmSync("dist", { recursive: true, force: true });
  await Promise.all([
    build({ ...COMMON, entryPoints: ["cli/launch.ts"], outfile: "dist/sluice.js", format: "esm" }),
    build({
      ...COMMON,
      entryPoints: ["cli/main.ts", ...readdirSync(CHILDREN).map((name) => join(CHILDREN, name))],
      entryNames: "[name]",
      outdir: "dist",
      splitting: true,
      format: "esm",
      banner: { js: `const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);` },
    }),
    build({
      ...COMMON,
      entryPoints: ["cli/main.ts"],
      outfile: join("dist", BRIEF_SCRIPT),
      format: "cjs",
      plugins: [ONLY_BRIEF_COMMANDS],
      // A script has no module loader, so the launcher hands it `require` and its address.
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "moduleUrl" },
      banner: { js: `(function (require, moduleUrl) { "use strict";` },
      footer: { js: "})" },
    }),
  ]);
  rehearse();
}
