// A mark is kept here and on the server, and the newer counts: this machine may be new, and the server may be down.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { writeWhole } from "@/lib/engine/files/target";
import type { FoundMark, Mark } from "@/lib/model/marks";

export type AskMark = (key: string) => Promise<FoundMark["mark"]>;

function readMarks(file: string): Record<string, FoundMark["mark"]> {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

export async function findMark(file: string, key: string, ask: AskMark | undefined): Promise<string | undefined> {
  const [here, there] = [readMarks(file)[key], await ask?.(key)];
  return (here && (!there || here.at >= there.at) ? here : there)?.value;
}

export function keepMark(file: string, { key, value }: Mark, at: number): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, JSON.stringify({ ...readMarks(file), [key]: { value, at: new Date(at).toISOString() } }));
}
