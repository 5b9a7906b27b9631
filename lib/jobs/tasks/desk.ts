import type { Connection } from "@/lib/model/connection";
import type { Assignment, Ending, Note, Reply } from "@/lib/model/task-protocol";

/** Where an attempt reports: the store on a server, and the API on a worker. */
export interface Desk {
  /** Holds each attempt's temporary folder. */
  scratchFolder(): string;
  /** Throws when the lease is lost. */
  hear(held: Assignment, note: Note): Promise<Reply>;
  findConnection(name: string, held: Assignment): Promise<Connection>;
  end(held: Assignment, ending: Ending): Promise<void>;
}

export interface Work extends Assignment {
  memoryMib: number;
  /** Its temporary folder, which outlives a kill only until its runner removes it. */
  scratch: string;
}

/** A connection's URL goes from a process to its own child, and never over the network. */
export type ChildNote = Note | { type: "connection"; name: string };

/** How long a child that must stop has, to cancel its query in the engine. */
export const CANCEL_MS = 5000;
