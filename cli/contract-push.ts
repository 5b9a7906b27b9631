import { resolve } from "node:path";
import { parseOrExplain } from "@/lib/model/errors";
import { Environment } from "@/lib/model/fields";
import { formatLocalTime } from "@/lib/model/local-time";
import type { ScheduleView } from "@/lib/model/views/schedule";
import { readContractFile } from "@/lib/platform/contract-file";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { plain } from "./terminal";

interface PushOptions {
  table?: string;
  environment?: string;
  serverPath?: string;
  json?: boolean;
}

function describeSchedule({ dataset, file, timetable, next, paused }: ScheduleView): string[] {
  const registered = `Registered ${file} for ${dataset}.`;
  if (!timetable) return [registered, "It has no schedule, and runs on Run now or `sluice run`."];
  const { words, timezone } = timetable;
  const times = next.map((time) => formatLocalTime(time, timezone)).join("; ");
  return [
    registered,
    `${words} (${timezone}).`,
    paused ? `It is paused, by ${paused.by}.` : `Next: ${times || "none"}.`,
  ];
}

export async function contractPush(path: string, options: PushOptions): Promise<void> {
  const { text, table } = readContractFile(path, options.table);
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const body = { file: options.serverPath ?? resolve(path), text, table, environment };
  const schedule = await call<ScheduleView>(await connect(), { method: "POST", path: "/api/v1/schedules", body });
  console.log(options.json ? JSON.stringify(schedule, null, 2) : describeSchedule(schedule).map(plain).join("\n"));
}
