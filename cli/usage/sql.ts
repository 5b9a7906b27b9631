import type { Command } from "commander";

export function declareSql(_program: Command): void {}
