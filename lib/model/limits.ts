const MIB = 1024 * 1024;

/** Every limit on input. `docs/operations.md` lists them. */
export const LIMITS = {
  /** One imported file, before and after decompression. */
  uploadBytes: 2048 * MIB,
  /** One that has to be held whole: anything but JSON lines of events, run records or system tables' rows. */
  wholeFileBytes: 256 * MIB,
  /** Runs or lineage events in one request, before and after decompression. */
  requestBytes: 32 * MIB,
  /** Any other request body. */
  formBytes: MIB,
  /** Larger input is parsed in a child process, so pages stay quick. */
  inlineParseBytes: 2 * MIB,
  parseSeconds: 300,
  parseMemoryMib: 3072,
  contractBytes: MIB,
  nameLength: 1000,
  textLength: 4000,
  checksPerRun: 10_000,
  pageSize: 500,
  /** Quarantined rows named one by one in a filter. */
  chosenRows: 10_000,
  previewRows: 100_000,
  /** For each stage of a preview, repair or release that runs SQL. */
  quarantineSqlSeconds: 600,
  quarantineSqlMemoryMib: 1024,
  rangeDays: 731,
  /** Clocks drift, but a time further ahead would hide every later result. */
  futureMs: 60 * 60 * 1000,
} as const;

export function describeBytes(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}
