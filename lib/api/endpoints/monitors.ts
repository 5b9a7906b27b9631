import * as z from "zod";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, pageOf } from "@/lib/model/views/common";
import { HistoryQuery } from "@/lib/model/views/dataset";
import {
  CalendarChange,
  CalendarView,
  ExcuseInput,
  ExcuseReceipt,
  ExcuseRemoval,
  MonitorsChange,
  MonitorsView,
} from "@/lib/model/views/monitors";
import { changeCalendar, listCalendars } from "@/lib/services/monitors/calendars";
import { markExpected, unmarkExpected } from "@/lib/services/monitors/excuse";
import { readMonitors } from "@/lib/services/monitors/read";
import { changeMonitors } from "@/lib/services/monitors/settings";

export const MONITOR_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/monitors",
    summary: "A dataset's freshness, completeness and drop rate against what is expected",
    input: HistoryQuery,
    output: MonitorsView,
    run: readMonitors,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/datasets/{name}/monitors",
    summary: "State limits on a dataset's rows, or turn a learned monitor off",
    input: MonitorsChange,
    output: Done,
    run: changeMonitors,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/monitors/{monitor}/expected",
    summary: "Say that what a monitor flagged was expected",
    input: ExcuseInput,
    output: ExcuseReceipt,
    run: markExpected,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/datasets/{name}/monitors/{monitor}/expected",
    summary: "Take that back",
    input: ExcuseRemoval,
    output: Done,
    run: unmarkExpected,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/calendars",
    summary: "The teams' countries and time zones",
    input: z.object({}),
    output: pageOf(CalendarView),
    run: listCalendars,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/calendars/{team}",
    summary: "Name a team's country and time zone",
    input: CalendarChange,
    output: CalendarView,
    run: changeCalendar,
  }),
];
