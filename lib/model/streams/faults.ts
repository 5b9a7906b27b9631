// What a contract for a topic can get wrong.
import type { Fault } from "@/lib/model/contract/faults";
import type { Contract, Expectation } from "@/lib/model/contract/schema";
import { STREAM_SOURCE_KEYS } from "@/lib/model/contract/sections/stream";
import { streamChecksOf } from "./plan";

const NO_END = "judges a whole table, and a topic has no end. Put it in the contract of the table that the topic feeds";
const ONLY_FILES = "can refer only to a file from a topic, since the other side is read again for every window";

function expectationFault({ measure, query, failures, tolerate, references }: Expectation): string | undefined {
  if (measure || query) return NO_END;
  if (failures || (tolerate && "amount" in tolerate))
    return "tolerates a number of rows, and a topic has no end. Tolerate a share, like 1%";
  return references?.connection ? ONLY_FILES : undefined;
}

function faultsOnTopic(contract: Contract): (Fault | false | undefined)[] {
  const taken = streamChecksOf(contract).map(({ name }) => name);
  const refuse = (key: keyof Contract, message: string): Fault => ({ path: [key], message });
  return [
    contract.rowCount &&
      refuse(
        "rowCount",
        "a topic has no row count. Its daily volume is monitored, and source.staleAfter limits a silence",
      ),
    contract.reconcile.length > 0 && refuse("reconcile", `a reconciliation ${NO_END}`),
    contract.schedule !== undefined &&
      refuse("schedule", "a topic has no schedule. `sluice watch` checks it all the time"),
    Boolean(contract.profile) && refuse("profile", "a topic cannot be profiled"),
    ...Object.entries(contract.columns).map(
      ([name, { references }]) =>
        references?.connection !== undefined && { path: ["columns", name], message: `"${name}" ${ONLY_FILES}` },
    ),
    ...contract.expectations.map((expectation, index) => {
      const { name } = expectation;
      const fault = taken.includes(name)
        ? "is a check that every topic has. Rename this one"
        : expectationFault(expectation);
      return fault !== undefined && { path: ["expectations", index], message: `"${name}" ${fault}` };
    }),
  ];
}

export function topicFault(contract: Contract): Fault | undefined {
  const stated = Object.entries(contract.source ?? {}).flatMap(([key, value]) => (value === undefined ? [] : key));
  if (stated.includes("topic")) return faultsOnTopic(contract).find(Boolean) || undefined;
  const stray = stated.find((key) => Object.hasOwn(STREAM_SOURCE_KEYS, key));
  return stray === undefined ? undefined : { path: ["source", stray], message: `${stray} applies only to a topic` };
}
