import type { Command } from "commander";

export function declareProfile(_program: Command): void {}
