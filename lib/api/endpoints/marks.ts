import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { FoundMark, MarkQuery, SentMark } from "@/lib/model/marks";
import { Done } from "@/lib/model/views/common";
import { readMark } from "@/lib/services/marks/read";
import { recordMark } from "@/lib/services/marks/record";

export const MARK_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/marks",
    summary: "How far a contract has read its table",
    input: MarkQuery,
    output: FoundMark,
    run: readMark,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/marks",
    summary: "Record how far a contract has read its table",
    input: SentMark,
    output: Done,
    run: recordMark,
  }),
];
