// `build.ts [clients | cli | pages]` builds up to that step, and skips each step whose sources have not changed.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run";

interface Step {
  name: string;
  doing: string;
  sources: string[];
  /** Written last, inside the output, so that a half-built or deleted output has none. */
  stamp: string;
  build(): void | Promise<void>;
}

const SHARED = ["package-lock.json", "tsconfig.json", "scripts/build.ts"];

const STEPS: Step[] = [
  {
    name: "clients",
    doing: "Generating the database clients…",
    sources: ["prisma/schema", "scripts/prisma.ts"],
    stamp: "lib/platform/generated/.sources",
    build: () => run(process.execPath, ["--import", "tsx", "scripts/prisma.ts", "generate"]),
  },
  {
    name: "cli",
    doing: "Building the command line…",
    sources: ["cli", "lib", "package.json", "scripts/bundle.ts"],
    stamp: "dist/.sources",
    build: async () => (await import("./bundle")).bundle(),
  },
  {
    name: "pages",
    doing: "Building the dashboard. This takes a minute or two, and only after the sources change…",
    sources: ["app", "components", "lib", "next.config.js", "postcss.config.js"],
    stamp: ".next/.sources",
    // Turbopack links packages under .next/node_modules, which `npm pack` drops.
    build: () =>
      run(process.execPath, ["node_modules/next/dist/bin/next", "build", "--webpack"], {
        NODE_ENV: "production",
        NEXT_TELEMETRY_DISABLED: "1",
      }),
  },
];

function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => (name.startsWith(".") ? [] : filesIn(join(path, name))));
}

function fingerprint(sources: string[]): string {
  const hash = createHash("sha256");
  for (const file of sources.flatMap(filesIn).sort()) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

const last = STEPS.findIndex(({ name }) => name === (process.argv[2] ?? "pages"));
if (last < 0) throw new Error("Usage: build.ts [clients | cli | pages]");
for (const { doing, sources, stamp, build } of STEPS.slice(0, last + 1)) {
  const current = fingerprint([...SHARED, ...sources]);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === current) continue;
  console.error(doing);
  rmSync(stamp, { force: true });
  await build();
  writeFileSync(stamp, current);
}
