// Plays a watcher's part against a running server, so that a stream's card needs no Kafka.
import { bucketOf, NO_COUNTS } from "@/lib/model/streams/counts";
import { contractText, dataset, times } from "../support/streams";

export const CLICKS = dataset;

export async function startWatching(api) {
  const { version } = await api.ok("POST", "contracts", { text: contractText({ source: { window: "2s" } }) });
  let next = 0;
  const report = (more = {}, waiting = 0) =>
    api.ok("POST", "windows", {
      ...{ dataset, contract: version, watcher: { id: "a", name: "watcher-1" }, topicId: "t1" },
      extents: [{ partition: 0, first: 0, end: next + waiting }],
      ...more,
    });

  /** Reports a window in which `broken` of the messages have no id, with `waiting` more still in the topic. */
  function send({ messages, broken = 0, waiting = 0 }) {
    const from = next;
    next += messages;
    const checks = [{ name: "id_required", judged: messages, failed: broken }];
    const window = {
      ...{ at: Date.now(), remarks: [], newest: null, spans: [{ partition: 0, from, to: next }] },
      counts: { ...NO_COUNTS, messages, quarantined: broken, checks, delays: [[bucketOf(120), messages]] },
      quarantine: times(broken, (index) => ({
        reasons: ["id_required"],
        origin: `clicks/0:${from + index}`,
        values: { id: null, page: "/basket" },
      })),
    };
    return report({ window }, waiting);
  }
  return { report, send };
}
