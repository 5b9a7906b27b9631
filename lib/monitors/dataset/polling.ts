// A schema monitor learns of a change only when it looks. Data that it could not have seen is not late or short.
import type { LookVersion } from "@/lib/model/schemas/look-version";
import { MINUTE } from "@/lib/model/time";
import type { Found } from "./findings";

/** For the look itself, after its slot has come. */
const LOOK_TIME = 5 * MINUTE;

export class Polling {
  /** The first look that could tell whether the data changed. */
  firstAt: number | undefined;
  private last = { at: -Infinity, changedAt: 0, everyMs: 0 };
  /** Whose the last sign of life was. A tool that reports by itself needs no look. */
  private witness: "look" | "tool" | undefined;
  private readonly blindSpells: { since: number; until: number }[] = [];

  private endSpell(at: number): void {
    const spell = this.blindSpells.at(-1);
    if (spell?.until === Infinity) spell.until = at;
  }

  /** Gives the time of the update that this look found, unless another tool has reported one since the look before. */
  noteLook(
    at: number,
    { changedAt, everyMs = this.last.everyMs }: LookVersion,
    lastUpdate = -Infinity,
  ): number | undefined {
    const isUpdate = changedAt > this.last.changedAt && lastUpdate <= this.last.at;
    this.last = { at, changedAt: Math.max(changedAt, this.last.changedAt), everyMs };
    this.firstAt ??= at;
    if (isUpdate || !this.witness) this.witness = "look";
    this.endSpell(at);
    return isUpdate ? Math.max(lastUpdate, Math.min(changedAt, at)) : undefined;
  }

  noteBlindLook(at: number): void {
    if (this.witness === "look" && this.blindSpells.at(-1)?.until !== Infinity)
      this.blindSpells.push({ since: at, until: Infinity });
  }

  noteOtherSignOfLife(at: number): void {
    this.witness = "tool";
    this.endSpell(at);
  }

  /**
   * A verdict waits for the look that could overturn it. Staleness that outlasts a blind spell begins when that ends,
   * and a count that was due in one is not judged.
   */
  temper(episodes: Found[]): Found[] {
    if (this.firstAt === undefined) return episodes;
    const lag = this.witness === "look" ? this.last.everyMs + LOOK_TIME : 0;
    return episodes.flatMap((episode) => {
      if (episode.type !== "stale" && episode.type !== "incomplete") return episode;
      const hasSeenAll = episode.type === "incomplete" && episode.since <= this.last.at;
      const due = episode.since + (hasSeenAll ? 0 : lag);
      const spell = this.blindSpells.find(({ since, until }) => due >= since && episode.since < until);
      if (spell && episode.type === "incomplete") return [];
      const since = Math.max(due, spell?.until ?? 0);
      return since < (episode.until ?? Infinity) ? { ...episode, since } : [];
    });
  }
}
