import type { Command } from "commander";

export function declareQuarantine(_program: Command): void {}
