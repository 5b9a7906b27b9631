import { datasetApiPath, type Query, withQuery } from "@/lib/model/links";
import type { ScheduleView } from "@/lib/model/views/schedule";

export function apiPathOf({ dataset, environment }: ScheduleView, rest: string, query?: Query): string {
  return withQuery(datasetApiPath(dataset, rest), { environment, ...query });
}
