// docs/limits.md is made from lib/model/limits.ts. Run this file with `vitest -u` to write it again.
import { expect, test } from "vitest";
import { formatCount as count } from "@/lib/model/format";
import { describeBytes as bytes, DIFF_LIMITS, LIMITS, PROFILE_LIMITS, STREAM_LIMITS } from "@/lib/model/limits";
import { HOUR } from "@/lib/model/time";

const FENCE = "```";

function pageOf(all, profile, diff, stream) {
  return `# Limits

Input past a limit is refused with a message that names the limit, and nothing of it is stored. The API answers 413 or 400,
and the command line exits 2.

## Uploads and requests

| What | Limit |
| --- | --- |
| An imported file, before and after decompression. Parquet counts as its rows in JSON | ${bytes(all.wholeFileBytes)} |
| The same as JSON lines of run records, events, or Databricks' lineage or monitoring rows | ${bytes(all.uploadBytes)}, and ${bytes(all.uploadLineBytes)} a line |
| A request of runs, lineage events or quarantined rows, before and after decompression | ${bytes(all.requestBytes)} |
| Any other request body | ${bytes(all.formBytes)}, or ${bytes(all.publicBytes)} before signing in |
| Receiving a request | ${all.requestMinutes} minutes |
| Nesting of JSON, also inside a cell | ${all.jsonDepth} levels |
| Objects and lists in a body that is not an import, runs or lineage | ${count(all.jsonContainers)} |
| Parsing an upload that is packed or over ${bytes(all.inlineParseBytes)}, in a child process, one at a time | ${all.parseSeconds} seconds and ${bytes(all.parseMemoryMib * 2 ** 20)} of heap |

## Rate

Past these the API answers 429 with \`Retry-After\`. The command line waits and tries again for 10 minutes, unless it reads
from a pipe. Each replica counts for itself. Pages and \`/api/health\` are not counted, and wrong passwords have
[a limit of their own](access.md).

| What | Limit |
| --- | --- |
| API requests of a token or user, unless \`SLUICE_REQUESTS_PER_MINUTE\` is set | ${count(all.requestsPerMinute)} a minute, which may come at once |
| API requests of an address that is not signed in | ${count(all.publicRequestsPerMinute)} a minute, or that setting if it is lower |
| Bodies in the server's memory at once | ${bytes(all.bufferedBytes)} |
| Uploads that are arriving for the child process, waiting for it or being stored | ${all.largeUploads} |

## Contracts and the files that they check

[\`--timeout\` and \`--memory\`](contracts.md#confinement-and-limits) bound a check as a whole.

| What | Limit |
| --- | --- |
| A contract, with the JSON escaping that sends it | ${bytes(all.contractBytes)} |
| Its nesting | ${all.yamlDepth} levels |
| Its YAML aliases | ${count(all.yamlAliases)}, and ${bytes(all.yamlExpandedBytes)} when they are written out |
| A line of a CSV or JSON lines file | ${bytes(all.dataLineBytes)} |
| A gzipped file, which is unpacked into the temporary folder | ${bytes(all.wholeFileBytes)} or ${all.gzipRatio} times its size, whichever is more |
| A topic's message. A longer one is quarantined | ${bytes(stream.messageBytes)} |
| A producer's gzip or zstd batch, unpacked | ${bytes(stream.batchBytes)} |
| A topic's partitions | ${count(stream.partitions)} |
| Quarantined messages in a window. One with more is split | ${count(stream.quarantinedRows)}, with ${count(stream.quarantinedCharacters)} characters |

## Records

| What | Limit |
| --- | --- |
| A name or id | ${count(all.nameLength)} characters |
| A description or message. Another tool's is cut to fit | ${count(all.textLength)} characters |
| Checks in a run or a contract | ${count(all.checksPerRun)} |
| An event's time ahead of the server's clock | ${all.futureMs / HOUR} hour |
| An OpenLineage event's inputs times its outputs | ${count(all.lineagePairs)} |
| An imported quarantine table | ${count(all.tableColumns)} columns and ${count(all.tableReasons)} different reasons |
| A profile | ${count(profile.columns)} columns and ${bytes(profile.bodyBytes)} |
| Its segments. The largest are kept | ${profile.segments}, and ${count(profile.segmentCells)} columns in all |
| Its values. The rest are left out | ${profile.listedValues} for a column, of ${profile.valueLength} characters |
| A diff | ${count(diff.columns)} columns, ${diff.keyColumns} of them in the key, and ${bytes(diff.bodyBytes)} |
| Its examples. The rest are left out | ${diff.examples} each for the ${diff.columnsWithExamples} columns that differ most, of ${diff.valueLength} characters |

## Working in the dashboard

| What | Limit |
| --- | --- |
| Items in a page of a list | ${all.pageSize} |
| A range of dates | ${all.rangeDays} days |
| Quarantined rows in a filter's \`ids\` or \`except\` | ${count(all.chosenRows)} |
| Rows that a preview looks at | About ${count(all.previewRows)} |
| Each stage of a preview, repair or release that runs SQL | ${all.quarantineSqlSeconds / 60} minutes and ${bytes(all.quarantineSqlMemoryMib * 2 ** 20)} |
| A monitored schema | ${count(all.schemaTables)} tables, and ${all.schemaPatterns} patterns each to include and exclude |
| Addresses of an email channel | ${all.emailRecipients} |

## How they are tested

\`tests/integration/limits.test.ts\` sends input past the limits on size, nesting, decompression, aliases and rate to a real server
and command line, whose processes each have \`ulimit -d\` at 768 MiB. Input within the limits can need more, up to the child's heap.

Seeded fuzzers damage a file of every imported format, and Sluice and ODCS contracts. They change values in a file that stays
well formed, or change its bytes. Each input must give sound runs, an account that adds up or a whole contract, or else a Sluice
error. A crash, a hang or a row's value in a message fails the test, which prints the damage. \`npm test\` runs seed 1. For 50 times
as many inputs from another seed:

${FENCE}sh
SLUICE_TEST_SEED=7 SLUICE_TEST_FUZZ=50 npm run test:fuzz
${FENCE}
`;
}

test("the page on limits states every limit, as the code has it", async () => {
  const groups = [LIMITS, PROFILE_LIMITS, DIFF_LIMITS, STREAM_LIMITS].map((limits) => {
    const unstated = new Set<PropertyKey>(Object.keys(limits));
    function get(_, name) {
      unstated.delete(name);
      return limits[name];
    }
    return { unstated, watched: new Proxy(limits, { get }) };
  });
  await expect(pageOf(...groups.map(({ watched }) => watched))).toMatchFileSnapshot("../../docs/limits.md");
  expect(groups.flatMap(({ unstated }) => [...unstated])).toEqual([]);
});
