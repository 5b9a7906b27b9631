#!/usr/bin/env node
// The `sluice` program. A command that ends soon would spend a third of its time compiling, so it runs from one script
// whose compiled form the build has kept. Importing a built-in module takes longer than asking for it.
import { BRIEF_COMMANDS, BRIEF_SCRIPT, CODE_CACHE, KEEP_CODE_CACHE } from "./brief";

const { readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const { Script } = process.getBuiltinModule("node:vm");

if (BRIEF_COMMANDS.includes(process.argv[2] ?? "")) {
  const [filename, cache] = [BRIEF_SCRIPT, CODE_CACHE].map((name) => fileURLToPath(new URL(name, import.meta.url))) as [
    string,
    string,
  ];
  // V8 passes over a cache that another version of it wrote.
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: readFileSync(cache) });
  if (process.env[KEEP_CODE_CACHE]) process.once("exit", () => writeFileSync(cache, script.createCachedData()));
  script.runInThisContext()(createRequire(filename), import.meta.url);
} else await import(new URL("main.js", import.meta.url).href);
