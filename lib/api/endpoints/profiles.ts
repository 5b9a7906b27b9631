import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { SentProfile } from "@/lib/model/profile/schema";
import { Done, InEnvironment, OneDataset, pageOf } from "@/lib/model/views/common";
import {
  ColumnPoint,
  ColumnQuery,
  OneProfile,
  ProfileEntry,
  ProfileQuery,
  ProfileReceipt,
  ProfileView,
  Suggestions,
} from "@/lib/model/views/profiles";
import { acceptDrift, pinBaseline, unpinBaseline } from "@/lib/services/profiles/change";
import { listColumnHistory, listProfiles } from "@/lib/services/profiles/list";
import { readProfile } from "@/lib/services/profiles/read";
import { receiveProfile } from "@/lib/services/profiles/record";
import { readSuggestions } from "@/lib/services/profiles/suggest";

export const PROFILE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/api/v1/profiles",
    summary: "Record a profile",
    input: InEnvironment,
    rawBody: SentProfile,
    output: ProfileReceipt,
    run: receiveProfile,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/profiles",
    summary: "A dataset's profiles, newest first",
    input: OneDataset,
    output: pageOf(ProfileEntry),
    run: listProfiles,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/profile",
    summary: "One profile, with its drift from a baseline",
    input: ProfileQuery,
    output: ProfileView,
    run: readProfile,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/profile/history",
    summary: "One column in each of a dataset's profiles, newest first",
    input: ColumnQuery,
    output: pageOf(ColumnPoint),
    run: listColumnHistory,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/profile/suggestions",
    summary: "Rules that the profiled data keeps, and that its contract lacks",
    input: ProfileQuery.omit({ baseline: true, segment: true }),
    output: Suggestions,
    run: readSuggestions,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/profile/accept",
    summary: "Say that a profile's drift was expected",
    input: OneProfile,
    output: Done,
    run: acceptDrift,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/profile/baseline",
    summary: "Pin a profile as the baseline of later ones",
    input: OneProfile,
    output: Done,
    run: pinBaseline,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/datasets/{name}/profile/baseline",
    summary: "Compare each profile with the previous one again",
    input: OneDataset,
    output: Done,
    run: unpinBaseline,
  }),
];
