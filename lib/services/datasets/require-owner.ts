import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { mayDecideFor, whoDecidesFor } from "@/lib/model/ownership";

/** `act` begins the refusal: "Overriding the gate of". */
export function requireOwner(actor: Actor, { name, owner }: { name: string; owner: string | null }, act: string): void {
  if (!mayDecideFor(actor, owner)) throw new SluiceError("forbidden", `${act} ${name} needs ${whoDecidesFor(owner)}.`);
}
