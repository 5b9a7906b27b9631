import { type Command, Option } from "commander";
import { memoryOption, timeoutOption } from "./limits";

/** For a command that reads a file which has no contract. */
export function withReadingOptions(command: Command): Command {
  return command
    .option("--date-format <format>", "how dates are spelt, like DD/MM/YYYY, where the values leave it open")
    .addOption(new Option("--decimal <mark>", "the decimal mark, where the values leave it open").choices([".", ","]))
    .option("--encoding <name>", "the file's encoding, if not UTF-8")
    .option("--null <text>", "text that means no value, like NA; may be repeated", (text, all?: string[]) => [
      ...(all ?? []),
      text,
    ])
    .option("--skip <lines>", "the lines above the header, where it is not found", Number)
    .option("--multiline", "quoted values have several lines, even where those look like rows")
    .option("--keep-totals", "a last row that looks like totals is a record like the others")
    .addOption(timeoutOption("reading of the data"))
    .addOption(memoryOption());
}
