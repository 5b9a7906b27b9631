import { Readable } from "node:stream";
import * as z from "zod";
import { type Endpoint, endpoint, publicEndpoint } from "@/lib/api/endpoint";
import { Done, pageOf } from "@/lib/model/views/common";
import { backUpWhileServing } from "@/lib/services/backup/while-serving";
import { listEnvironments } from "@/lib/services/system/environments";
import { checkLiveness } from "@/lib/services/system/liveness";

const BACKUP_TYPE = "application/gzip";

export const SYSTEM_ENDPOINTS: Endpoint[] = [
  publicEndpoint({
    method: "GET",
    path: "/api/health",
    summary: "200 while the store and the background jobs are alive",
    input: z.object({}),
    output: Done,
    run: checkLiveness,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/environments",
    summary: "List environments",
    input: z.object({}),
    output: pageOf(z.object({ name: z.string() })),
    run: listEnvironments,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/backups",
    summary: "Take a backup of the whole store and its key, for `sluice restore`",
    input: z.object({}),
    output: BACKUP_TYPE,
    async run(actor, _input, request) {
      const { bytes, content } = await backUpWhileServing(actor, request.signal);
      const headers = { "content-type": BACKUP_TYPE, "content-length": String(bytes) };
      return new Response(Readable.toWeb(content) as ReadableStream, { headers });
    },
  }),
];
