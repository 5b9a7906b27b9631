import type { Contract } from "./schema";
import { quarantineTableOf } from "./sections/target";

export interface ContractConnection {
  connection: string;
  what: string;
}

function named(place: object | undefined, what: string): ContractConnection[] {
  return place && "connection" in place && typeof place.connection === "string"
    ? [{ connection: place.connection, what }]
    : [];
}

/** The connections that a contract names, and what each is for. */
export function connectionsOf(contract: Contract): ContractConnection[] {
  const { source, target, columns, expectations, reconcile } = contract;
  return [
    ...named(source, "Source"),
    ...named({ connection: source?.fallback }, "Fallback source"),
    ...named(target, "Target"),
    ...named(quarantineTableOf(contract), "Quarantine table"),
    ...[...Object.values(columns), ...expectations].flatMap(({ references }) => named(references, "Reference")),
    ...reconcile.flatMap(({ name, against }) => named(against, `Reconciliation ${name}`)),
  ];
}
