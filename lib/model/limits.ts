// Every limit on input. `docs/limits.md` is written from these by `tests/unit/limits-doc.test.ts`.

const KIB = 1024;
const MIB = 1024 * KIB;
const GIB = 1024 * MIB;

export const LIMITS = {
  /** One imported file, before and after decompression. */
  uploadBytes: 2 * GIB,
  /** One that has to be held whole: anything but JSON lines of events, run records or system tables' rows. */
  wholeFileBytes: 256 * MIB,
  /** One of those JSON lines. */
  uploadLineBytes: 32 * MIB,
  /** Runs or lineage events in one request, before and after decompression. */
  requestBytes: 32 * MIB,
  /** Any other request body. */
  formBytes: MIB,
  /** A body from a caller who is not signed in. So little never counts towards `bufferedBytes`. */
  publicBytes: 16 * KIB,
  /** All request bodies that one server holds in memory at once. */
  bufferedBytes: 64 * MIB,
  requestMinutes: 30,
  /** For each token or user. */
  requestsPerMinute: 300_000,
  /** For each address that is not signed in. */
  publicRequestsPerMinute: 6000,
  /** Larger input is parsed in a child process, so pages stay quick. */
  inlineParseBytes: 2 * MIB,
  /** Such uploads that are arriving, waiting for the one parser, or being stored. */
  largeUploads: 32,
  parseSeconds: 300,
  parseMemoryMib: 3072,
  jsonDepth: 500,
  /** In JSON that the server's own process parses, where each takes many times the two bytes that can spell it. */
  jsonContainers: 1_000_000,
  contractBytes: MIB,
  yamlDepth: 64,
  yamlAliases: 5000,
  /** With every alias written out. */
  yamlExpandedBytes: 8 * MIB,
  /** A line of a file that is checked, or a message of a topic. */
  dataLineBytes: 2_000_000,
  /** A gzipped file that is checked may always unpack to `wholeFileBytes`, and beyond that to this many times its size. */
  gzipRatio: 200,
  nameLength: 1000,
  textLength: 4000,
  checksPerRun: 10_000,
  /** An OpenLineage event's inputs times its outputs, each of which may become an edge. */
  lineagePairs: 250_000,
  tableColumns: 4000,
  /** Different ones in a quarantine table: more than any pipeline has rules. */
  tableReasons: 1000,
  pageSize: 500,
  /** Quarantined rows named one by one in a filter. */
  chosenRows: 10_000,
  previewRows: 100_000,
  /** For each stage of a preview, repair or release that runs SQL. */
  quarantineSqlSeconds: 600,
  quarantineSqlMemoryMib: 1024,
  schemaTables: 10_000,
  schemaPatterns: 50,
  emailRecipients: 50,
  rangeDays: 731,
  /** Clocks drift, but a time further ahead would hide every later result. */
  futureMs: 60 * 60 * 1000,
} as const;

export const PROFILE_LIMITS = {
  columns: 2000,
  bodyBytes: 16 * MIB,
  segments: 20,
  /** Columns times segments, so a wide table has fewer segments. */
  segmentCells: 2000,
  /** A column with no more distinct values than this lists them all. */
  listedValues: 100,
  /** Characters kept of a text value. */
  valueLength: 60,
} as const;

export const DIFF_LIMITS = {
  columns: 4000,
  keyColumns: 32,
  examples: 20,
  /** The columns that differ most have examples. */
  columnsWithExamples: 50,
  valueLength: 200,
  bodyBytes: 4 * MIB,
} as const;

export const STREAM_LIMITS = {
  messageBytes: LIMITS.dataLineBytes,
  /** A producer's batch of messages, unpacked. */
  batchBytes: 256 * MIB,
  partitions: 10_000,
  /** In one window, so that storing it holds up no page. A watcher splits a window that has more. */
  quarantinedRows: 4096,
  quarantinedCharacters: 4_000_000,
} as const;

export function describeBytes(bytes: number): string {
  if (bytes % 1_000_000 === 0) return `${bytes / 1_000_000} MB`;
  if (bytes >= GIB) return `${bytes / GIB} GiB`;
  return bytes >= MIB ? `${Math.round(bytes / MIB)} MiB` : `${Math.round(bytes / KIB)} KiB`;
}
