import * as z from "zod";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { ById } from "@/lib/model/views/access";
import { AlertsQuery, AlertView } from "@/lib/model/views/alerts";
import {
  AlertingStatus,
  AlertSettingsChange,
  AlertSettingsView,
  ChannelChange,
  ChannelInput,
  ChannelView,
  MailServerInput,
  SavedChannel,
  TestOutcome,
} from "@/lib/model/views/channels";
import { Done, pageOf } from "@/lib/model/views/common";
import { listChannels } from "@/lib/services/alerts/channels/list";
import { removeChannel } from "@/lib/services/alerts/channels/remove";
import { changeChannel, createChannel } from "@/lib/services/alerts/channels/save";
import { sendTest } from "@/lib/services/alerts/channels/send-test";
import { removeMailServer, saveMailServer } from "@/lib/services/alerts/mail-server";
import { discardDelivery, retryChannel } from "@/lib/services/alerts/outbox/intervene";
import { listAlerts } from "@/lib/services/alerts/outbox/list";
import { changeAlertSettings, readAlertSettings } from "@/lib/services/alerts/settings";
import { readAlertingStatus } from "@/lib/services/alerts/status";
import { METRICS_ENDPOINT } from "./metrics";
import { OWNER_ENDPOINTS } from "./owners";

const Nothing = z.object({});

export const ALERT_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/channels",
    summary: "List the channels that alerts go through",
    input: Nothing,
    output: pageOf(ChannelView),
    run: listChannels,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/channels",
    summary: "Add a channel for a team",
    input: ChannelInput,
    output: SavedChannel,
    run: createChannel,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/channels/{id}",
    summary: "Change a channel, and try again what waited on it",
    input: ChannelChange,
    output: SavedChannel,
    run: changeChannel,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/channels/{id}",
    summary: "Remove a channel, and route afresh what waited on it alone",
    input: ById,
    output: Done,
    run: removeChannel,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/channels/{id}/test",
    summary: "Send a test message now",
    input: ById,
    output: TestOutcome,
    run: sendTest,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/channels/{id}/retry",
    summary: "Try again now what waits on a channel",
    input: ById,
    output: Done,
    run: retryChannel,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/alerts",
    summary: "Alerts with their deliveries, newest first",
    input: AlertsQuery,
    output: pageOf(AlertView),
    run: listAlerts,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/alerts/status",
    summary: "Broken channels, and alerts that had nowhere to go",
    input: Nothing,
    output: AlertingStatus,
    run: readAlertingStatus,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/alerts/deliveries/{id}",
    summary: "Give up on a delivery that still waits",
    input: ById,
    output: Done,
    run: discardDelivery,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/alerts/settings",
    summary: "The fallback team, the digest's time and the mail server",
    input: Nothing,
    output: AlertSettingsView,
    run: readAlertSettings,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/alerts/settings",
    summary: "Set the fallback team or the digest's time",
    input: AlertSettingsChange,
    output: AlertSettingsView,
    run: changeAlertSettings,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/alerts/mail-server",
    summary: "Set the SMTP server that email channels use",
    input: MailServerInput,
    output: AlertSettingsView,
    run: saveMailServer,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/alerts/mail-server",
    summary: "Forget the SMTP server and its password",
    input: Nothing,
    output: AlertSettingsView,
    run: removeMailServer,
  }),
  ...OWNER_ENDPOINTS,
  METRICS_ENDPOINT,
];
