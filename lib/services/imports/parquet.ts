/** Only the parser's child process calls it, and only a Parquet file makes it load DuckDB. */
export async function parquetAsJsonLines(path: string): Promise<string> {
  return (await import("./parquet-rows")).readParquetRows(path);
}
