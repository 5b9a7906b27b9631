import type { Command } from "commander";

export function declareGate(_program: Command): void {}
