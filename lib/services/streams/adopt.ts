// What a stream keeps, and what it forgets, when its contract changes.
import { isDeepStrictEqual } from "node:util";
import type { Contract } from "@/lib/model/contract/schema";
import { checksOf } from "@/lib/model/streams/plan";
import type { Stream } from "./state";

/** The open run must have been settled. */
export function adoptContract(stream: Stream, contract: Contract, version: string): void {
  const { state, contract: former } = stream;
  const [before, after] = [checksOf(former), checksOf(contract)];
  const isUnchanged = (check: string): boolean =>
    isDeepStrictEqual(
      before.find(({ name }) => name === check),
      after.find(({ name }) => name === check),
    );
  // A remark may be cured elsewhere in the contract, and comes back with the next window if it is not.
  state.alarms = state.alarms.filter(({ name, ringing }) => isUnchanged(name) && !ringing?.remark);
  state.told.statuses = state.told.statuses.filter(({ check }) => after.some(({ name }) => name === check));
  if (former.freshness?.column !== contract.freshness?.column || former.source?.topic !== contract.source?.topic)
    state.pulse.newest = state.pulse.judgedAt = undefined;
  state.run = undefined;
  Object.assign(stream, { contract, version });
}
