import { Label } from "@/lib/model/fields";

export const STREAM_SOURCE_KEYS = {
  topic: Label.optional().describe("A Kafka topic on the connection, for `sluice watch`."),
};
