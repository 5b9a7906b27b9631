import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { ById } from "@/lib/model/views/access";
import { Done, pageOf } from "@/lib/model/views/common";
import {
  Assignment,
  FollowUp,
  IncidentChoices,
  Incidents,
  IncidentsQuery,
  IncidentView,
  NewComment,
  NewSilence,
  SilencesQuery,
  SilenceView,
} from "@/lib/model/views/incidents";
import { readIncidentChoices } from "@/lib/services/incidents/choices";
import { listIncidents } from "@/lib/services/incidents/list";
import { readIncident } from "@/lib/services/incidents/read";
import {
  acknowledgeIncident,
  assignIncident,
  commentOnIncident,
  followUpIncident,
} from "@/lib/services/incidents/respond";
import { addSilence, endSilence } from "@/lib/services/incidents/silences/change";
import { listSilences } from "@/lib/services/incidents/silences/list";

export const INCIDENT_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/incidents",
    summary: "Incidents, the unresolved ones first",
    input: IncidentsQuery,
    output: Incidents,
    run: listIncidents,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/incidents/{id}",
    summary: "An incident's likely cause, impact, timeline and alerts",
    input: ById,
    output: IncidentView,
    run: readIncident,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/incidents/{id}/choices",
    summary: "Who can be assigned an incident, and checks for its follow-up",
    input: ById,
    output: IncidentChoices,
    run: readIncidentChoices,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/incidents/{id}",
    summary: "Assign an incident",
    input: Assignment,
    output: Done,
    run: assignIncident,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/incidents/{id}/acknowledge",
    summary: "Acknowledge an incident, which stops its reminders",
    input: ById,
    output: Done,
    run: acknowledgeIncident,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/incidents/{id}/comments",
    summary: "Comment on an incident",
    input: NewComment,
    output: Done,
    run: commentOnIncident,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/incidents/{id}/follow-up",
    summary: "Link the check that would have caught an incident, or say why there is none",
    input: FollowUp,
    output: Done,
    run: followUpIncident,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/silences",
    summary: "Silences in force, and those that ended in the last week",
    input: SilencesQuery,
    output: pageOf(SilenceView),
    run: listSilences,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/silences",
    summary: "Hold back alerts for a limited time",
    input: NewSilence,
    output: SilenceView,
    run: addSilence,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/silences/{id}",
    summary: "End a silence",
    input: ById,
    output: Done,
    run: endSilence,
  }),
];
