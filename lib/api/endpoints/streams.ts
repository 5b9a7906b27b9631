import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { WatcherOrders, WatcherReport } from "@/lib/model/streams/report";
import { InEnvironment } from "@/lib/model/views/common";
import { StreamQuery, StreamView } from "@/lib/model/views/streams";
import { readStream } from "@/lib/services/streams/read";
import { receiveReport } from "@/lib/services/streams/record";

export const STREAM_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/api/v1/windows",
    summary: "Record a watcher's window with its offsets, and learn what to read next",
    input: InEnvironment,
    rawBody: WatcherReport,
    output: WatcherOrders,
    run: receiveReport,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/stream",
    summary: "A topic's recent windows, delay, lag and watchers",
    input: StreamQuery,
    output: StreamView,
    run: readStream,
  }),
];
