import type { Command } from "commander";

export function declareDiff(_program: Command): void {}
