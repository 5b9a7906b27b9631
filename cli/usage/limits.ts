import { Option } from "commander";

/** `each` is what the time is counted for. */
export function timeoutOption(each: string): Option {
  return new Option("--timeout <duration>", `the time allowed for each ${each}`).default("30m");
}

export function memoryOption(): Option {
  return new Option("--memory <MiB>", "the memory that DuckDB may hold before it spills to disk").default("1280");
}
