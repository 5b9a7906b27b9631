// A mark is kept here and on the server, and the later turn counts: this machine may be new, and the server may be down.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { writeWhole } from "@/lib/engine/files/target";
import type { KeptMark, Mark } from "@/lib/model/marks";

export type AskMark = (key: string) => Promise<KeptMark | null>;

export class Marks {
  private readonly turnsFound = new Map<string, number>();

  constructor(
    private readonly file: string,
    private readonly ask: AskMark | undefined,
  ) {}

  private read(): Record<string, KeptMark | undefined> {
    return existsSync(this.file) ? JSON.parse(readFileSync(this.file, "utf8")) : {};
  }

  async find(key: string): Promise<string | undefined> {
    const [here, there] = [this.read()[key], await this.ask?.(key)];
    const found = (here?.turn ?? 0) > (there?.turn ?? 0) ? here : there;
    this.turnsFound.set(key, found?.turn ?? 0);
    return found?.value;
  }

  /** Numbers a mark as the one after that which was found. */
  following(mark: Mark): Mark & KeptMark {
    return { ...mark, turn: (this.turnsFound.get(mark.key) ?? 0) + 1 };
  }

  /** As on the server, one that another process has kept meanwhile stands. */
  keep({ key, value, turn }: Mark & KeptMark): void {
    const marks = this.read();
    if ((marks[key]?.turn ?? 0) >= turn) return;
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    writeWhole(this.file, JSON.stringify({ ...marks, [key]: { value, turn } }));
  }
}
