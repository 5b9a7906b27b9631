import type { Command } from "commander";
import { withReadingOptions } from "./reading";

function collect(text: string, all: string[] = []): string[] {
  return [...all, text];
}

export function declareDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("compare two tables row by row, on one engine or across two")
    .argument("<a>", "the old table: connection:schema.table, file.duckdb:table, or a file, folder or glob in quotes")
    .argument("<b>", "the new table")
    .option("--key <columns>", "the columns that tell rows apart, with commas (default: the contract's key)", collect)
    .option("--columns <columns>", "compare only these; * stands for any text", collect)
    .option("--exclude <columns>", "leave these out; * stands for any text", collect)
    .option("--text <columns>", "between two text files, compare these as written, so that 1.10 is not 1.1", collect)
    .option("--where <condition>", "compare only the rows that meet this SQL condition")
    .option("--where-a <condition>", "the condition for A alone, in place of --where")
    .option("--where-b <condition>", "the condition for B alone, in place of --where")
    .option("--tolerance <amount>", "0.01, 0.5% or 1ms, for all columns or as amount=0.01; may be repeated", collect)
    .option("--timezone <zone>", "the zone of times that have none (default: the contract's, or UTC)")
    .option("--contract <file>", "show the values of the columns that this contract lists without pii")
    .option("--table <name>", "which table is meant, in an ODCS contract that has several")
    .option("--dataset <name>", "file the diff under this dataset, and use its contract")
    .option("--examples <count>", "how many examples of each difference", "5")
    .option("--reveal", "show masked values too, in this terminal and nowhere else")
    .option("--json", "print the diff as JSON")
    .option("--markdown <file>", "write a report for a release review; - prints it")
    .option("--no-report", "send nothing to a server")
    .option("--environment <name>", "where the diff belongs (default: the token's, or production)");
  withReadingOptions(command).action(async (a, b, options) => (await import("@/cli/diff")).diff({ a, b }, options));
}
