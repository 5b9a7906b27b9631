import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { diffToMarkdown } from "@/lib/model/diff/markdown";
import { SentDiff } from "@/lib/model/diff/schema";
import { ById } from "@/lib/model/views/access";
import { Done, InEnvironment, OneDataset, pageOf } from "@/lib/model/views/common";
import { DiffEntry, DiffReceipt, DiffsQuery, DiffTerms, DiffView } from "@/lib/model/views/diffs";
import { listDiffs } from "@/lib/services/diffs/list";
import { readDiff } from "@/lib/services/diffs/read";
import { receiveDiff } from "@/lib/services/diffs/record";
import { removeDiff } from "@/lib/services/diffs/remove";
import { readDiffTerms } from "@/lib/services/diffs/terms";

export const DIFF_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/api/v1/diffs",
    summary: "Record a diff of two tables",
    input: InEnvironment,
    rawBody: SentDiff,
    output: DiffReceipt,
    run: receiveDiff,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/diffs",
    summary: "Diffs, newest first",
    input: DiffsQuery,
    output: pageOf(DiffEntry),
    run: listDiffs,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/diffs/{id}",
    summary: "One diff, with the values that the caller may see",
    input: ById,
    output: DiffView,
    run: readDiff,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/diffs/{id}/report.md",
    summary: "One diff as a report for a release review",
    input: ById,
    output: "text/markdown",
    run: async (actor, input) =>
      new Response(diffToMarkdown(await readDiff(actor, input)), {
        headers: {
          "content-type": "text/markdown; charset=utf-8",
          "content-disposition": `attachment; filename="diff-${input.id}.md"`,
        },
      }),
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/diffs/{id}",
    summary: "Delete a diff",
    input: ById,
    output: Done,
    run: removeDiff,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/diff-terms",
    summary: "The key, time zone and masks for a diff of a dataset",
    input: OneDataset,
    output: DiffTerms,
    run: readDiffTerms,
  }),
];
