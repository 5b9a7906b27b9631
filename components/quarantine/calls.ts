import type { ApiCall } from "@/components/ui/call-api";
import { type Query, quarantineLink, withQuery } from "@/lib/model/links";
import { AGEING_MS } from "@/lib/model/quarantine/ageing";
import { DAY } from "@/lib/model/time";

export const AGEING_DAYS = AGEING_MS / DAY;
/** The filter that shows them. */
export const AGEING_ROWS = { olderThan: `${AGEING_DAYS}d` };

/** Which queue. */
export interface Place {
  dataset: string;
  environment: string;
}

export function post({ dataset, environment }: Place, path: string, body?: object): ApiCall {
  return { method: "POST", path: `/api/v1/quarantine/${path}`, body: { dataset, environment, ...body } };
}

export function get(path: string, query: Query): ApiCall {
  return { method: "GET", path: withQuery(`/api/v1/quarantine/${path}`, query) };
}

export function queueLink({ dataset, environment }: Place, query?: Query): string {
  return quarantineLink(dataset, { environment, ...query });
}
