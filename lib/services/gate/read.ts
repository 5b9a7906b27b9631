import { type Actor, may } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { type Finding, pathFrom } from "@/lib/model/gate/decide";
import type { Override } from "@/lib/model/gate/overrides";
import { isoTime } from "@/lib/model/time";
import type { GateNote, GateQuery, GateReason, GateView, OverrideView } from "@/lib/model/views/gate";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findDatasetId } from "@/lib/services/datasets/find";
import { askGate } from "./ask";
import { describeNearNames } from "./near-names";

const LISTED = 20;
const PATH_ENDS = 25;

/** An ingest token learns the answer and where to look. Numbers, people and their words need the viewer role. */
export async function readGate(actor: Actor, query: GateQuery): Promise<GateView> {
  const mayRead = may(actor, "viewer");
  const environment = authoriseIn(actor, mayRead ? "viewer" : "ingest", query.environment);
  const id = await findDatasetId(db(), environment, query.name).catch(async (error: unknown) => {
    if (!mayRead || !(error instanceof SluiceError) || error.code !== "not_found") throw error;
    throw new SluiceError("not_found", error.message + (await describeNearNames(environment, query.name)));
  });
  const { catalog, subject, ancestors, overrides, state, reasons, notes } = await askGate(environment, id, query);
  const nameOf = (node: number): string => known(catalog.byId, node).name;
  const forReaders = (text: string | null): string | null => (mayRead ? text : null);

  function describeOverride({ datasetId, until, madeBy, reason }: Override): OverrideView {
    return { dataset: nameOf(datasetId), until: isoTime(until), by: forReaders(madeBy), reason: forReaders(reason) };
  }

  function describeReason({ concern: { node, type, state, because }, ancestry }: Finding): GateReason {
    const { name, owner } = known(catalog.byId, node.id);
    const ids = pathFrom(node.id, ancestry);
    const path = [...ids.slice(0, PATH_ENDS), ...ids.slice(Math.max(PATH_ENDS, ids.length - PATH_ENDS))].map(nameOf);
    const hops = ids.length - 1;
    return { type, state, dataset: name, path, hops, owner: forReaders(owner), because: forReaders(because()) };
  }

  function describeNote(finding: Finding): GateNote {
    const { waiver } = finding;
    const override = typeof waiver === "object" ? describeOverride(waiver) : null;
    return { ...describeReason(finding), state: "open", override, inCycle: waiver === "cycle" };
  }

  const unmonitored = ancestors.filter(({ health }) => health === "unmonitored");
  const own = overrides.find(({ datasetId }) => datasetId === id);
  return {
    dataset: subject.name,
    state,
    reasons: reasons.slice(0, LISTED).map(describeReason),
    moreReasons: Math.max(0, reasons.length - LISTED),
    notes: notes.slice(0, LISTED).map(describeNote),
    moreNotes: Math.max(0, notes.length - LISTED),
    awaited: reasons.filter(({ concern }) => concern.type === "awaited").length,
    upstream: {
      datasets: ancestors.length,
      unmonitored: unmonitored.length,
      firstUnmonitored: unmonitored.slice(0, mayRead ? LISTED : 0).map(({ name }) => name),
    },
    override: own ? describeOverride(own) : null,
  };
}
