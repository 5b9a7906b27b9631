import type { Command } from "commander";

export function declareRun(_program: Command): void {}
