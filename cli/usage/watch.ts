import type { Command } from "commander";

export function declareWatch(_program: Command): void {}
