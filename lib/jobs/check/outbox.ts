// Every run goes to disk before it is sent, so neither a server that is down nor a kill loses one.
import {
  createReadStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { explainFullDisk, moveIntoPlace, sync } from "@/lib/engine/files/target";
import { isSluiceError } from "@/lib/model/errors";
import type { KeptMark, Mark } from "@/lib/model/marks";
import type { SentProfile } from "@/lib/model/profile/schema";
import type { Run } from "@/lib/model/report";
import { DAY, isoTime } from "@/lib/model/time";

/** Small enough for the server to store between two page requests. */
const PART_BYTES = 800_000;
const [DRAFT, REFUSED] = ["draft-", "refused-"];

export interface Letter {
  run?: Run;
  contract?: { text: string; table?: string; file?: string };
  profile?: SentProfile;
  mark?: Mark & KeptMark;
  /** Unless the token decides. */
  environment?: string;
}

/** The endpoints under /api/v1 that a letter goes to. */
export type Door = "contracts" | "runs" | "profiles" | "marks";

/** Sends JSON text to the server, in the outbox's environment. */
export type Post = (door: Door, body: string) => Promise<unknown>;

function timeOf({ run, profile }: Letter): number {
  return run?.at ?? Date.parse(profile?.at ?? "");
}

export function toRecord(run: Run): object {
  return { ...run, at: isoTime(run.at) };
}

/** The lines of a file of quarantined rows. */
export async function* linesOf(rowsFile: string | undefined): AsyncIterable<string> {
  if (!rowsFile || !existsSync(rowsFile)) return;
  const input = createReadStream(rowsFile);
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}

async function* partsOf(rowsFile: string): AsyncIterable<{ rows: string[]; isLast: boolean }> {
  let rows: string[] = [];
  let size = 0;
  for await (const line of linesOf(rowsFile)) {
    if (size > PART_BYTES) {
      yield { rows, isLast: false };
      [rows, size] = [[], 0];
    }
    rows.push(line);
    size += Buffer.byteLength(line);
  }
  yield { rows, isLast: true };
}

async function deliverRun(post: Post, run: Run, rowsFile: string, onProgress: (doing: string) => void): Promise<void> {
  let [part, sent] = [0, 0];
  for await (const { rows, isLast } of partsOf(rowsFile)) {
    const { dataset, id, at, mode, delivery } = run;
    const record = toRecord(++part === 1 ? run : { dataset, id, at, mode, delivery, checks: [] });
    const head = JSON.stringify(part === 1 && isLast ? record : { ...record, part }).slice(0, -1);
    await post("runs", `{"runs":[${head}${rows.length > 0 ? `,"quarantine":[${rows.join(",")}]` : ""}}]}`);
    sent += rows.length;
    if (!isLast) onProgress(`Sending quarantined rows: ${sent} of ${run.rows?.quarantined}`);
  }
}

function letterIn(folder: string): Letter {
  return JSON.parse(readFileSync(join(folder, "letter.json"), "utf8"));
}

async function deliver(post: Post, folder: string, onProgress: (doing: string) => void): Promise<void> {
  const letter = letterIn(folder);
  const { run, contract, profile, mark } = letter;
  if (contract) await post("contracts", JSON.stringify({ ...contract, at: isoTime(timeOf(letter)) }));
  if (run) await deliverRun(post, run, join(folder, "rows.jsonl"), onProgress);
  // After the run, so that the server never counts rows as read that it has not heard of.
  if (run && mark) await post("marks", JSON.stringify({ ...mark, dataset: run.dataset }));
  if (profile) await post("profiles", JSON.stringify(profile));
}

/** The runs of one contract in one environment that the server has not yet acknowledged. */
export class Outbox {
  private readonly drafts: string[] = [];

  constructor(
    readonly folder: string,
    private readonly environment?: string,
  ) {}

  /** In a new draft, which `keep` completes. */
  newRowsFile(): string {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const draft = realpathSync(mkdtempSync(join(this.folder, DRAFT)));
      this.drafts.push(draft);
      return join(draft, "rows.jsonl");
    } catch (error) {
      throw explainFullDisk(error, this.folder);
    }
  }

  keep(letter: Letter, rowsFile = this.newRowsFile()): void {
    const draft = dirname(rowsFile);
    try {
      if (!letter.run?.rows) rmSync(rowsFile, { force: true });
      else if (existsSync(rowsFile)) sync(rowsFile);
      const text = JSON.stringify({ ...letter, environment: this.environment });
      writeFileSync(join(draft, "letter.json"), text, { flush: true });
      moveIntoPlace(draft, join(this.folder, `${timeOf(letter)}-${(letter.run ?? letter.profile)?.id.slice(-6)}`));
    } catch (error) {
      this.dropDrafts();
      throw explainFullDisk(error, this.folder);
    }
  }

  /** Those of this process that were not kept. They hold rows, and may be what filled the disk. */
  dropDrafts(): void {
    for (const draft of this.drafts.splice(0)) rmSync(draft, { recursive: true, force: true });
  }

  /** Oldest first. */
  waiting(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const name of names.filter((name) => name.startsWith(DRAFT))) {
      const path = join(this.folder, name);
      if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < Date.now() - DAY)
        rmSync(path, { recursive: true, force: true });
    }
    return names.filter((name) => /^\d/.test(name)).sort();
  }

  /** Those that were set aside, oldest first. */
  refused(): string[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).filter((name) => name.startsWith(REFUSED)).sort();
  }

  /** The environment of its letters, for one who has only the folder. */
  keptFor(): string | undefined {
    const [name] = [...this.refused(), ...this.waiting()];
    return name && letterIn(join(this.folder, name)).environment;
  }

  /** Sending again is harmless. A run that the server refuses is set aside, so that later ones pass, and its reason given back. */
  async send(post: Post, onProgress: (doing: string) => void, { refusedToo = false } = {}): Promise<string[]> {
    const refusals: string[] = [];
    for (const name of [...(refusedToo ? this.refused() : []), ...this.waiting()]) {
      const folder = join(this.folder, name);
      try {
        await deliver(post, folder, onProgress);
        rmSync(folder, { recursive: true, force: true });
      } catch (error) {
        // Another check of this contract has sent it meanwhile.
        if (!existsSync(join(folder, "letter.json"))) continue;
        const isFinal =
          isSluiceError(error) &&
          ["invalid", "conflict", "too_large"].includes(error.code) &&
          !error.message.includes("ahead of the server's clock");
        if (!isFinal) throw error;
        if (!name.startsWith(REFUSED)) renameSync(folder, join(this.folder, REFUSED + name));
        refusals.push(
          `The server refused a run: ${error.message} It is kept. Once that is put right, run: sluice resend "${this.folder}"`,
        );
      }
    }
    return refusals;
  }
}
