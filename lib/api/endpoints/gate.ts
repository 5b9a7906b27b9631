import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, OneDataset } from "@/lib/model/views/common";
import { GateQuery, GateSettings, GateSettingsChange, GateView, NewOverride, WriteOff } from "@/lib/model/views/gate";
import { overrideGate, revokeOverride } from "@/lib/services/gate/override";
import { readGate } from "@/lib/services/gate/read";
import { changeGateSettings, readGateSettings } from "@/lib/services/gate/settings";
import { writeOffDelivery } from "@/lib/services/gate/write-off";

export const GATE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/gate",
    summary: "Whether a dataset may be read, and what holds its gate",
    input: GateQuery,
    output: GateView,
    run: readGate,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/gate/override",
    summary: "Accept, for a limited time, what holds the gate now",
    input: NewOverride,
    output: GateView,
    run: overrideGate,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/datasets/{name}/gate/override",
    summary: "End an override early",
    input: OneDataset,
    output: Done,
    run: revokeOverride,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/gate/settings",
    summary: "What closes a dataset's gate beside its stated checks, and its unpublished deliveries",
    input: OneDataset,
    output: GateSettings,
    run: readGateSettings,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/datasets/{name}/gate/settings",
    summary: "Choose what closes a dataset's gate beside its stated checks",
    input: GateSettingsChange,
    output: Done,
    run: changeGateSettings,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/gate/write-offs",
    summary: "Stop expecting a delivery that was never published",
    input: WriteOff,
    output: Done,
    run: writeOffDelivery,
  }),
];
