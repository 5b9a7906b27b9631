// Watches one topic for all its contracts. The next window is read while this one is judged and reported.

import { Session } from "@/lib/engine/duckdb/session";
import type { SessionLimits } from "@/lib/engine/duckdb/watchdog";
import type { Cluster } from "@/lib/engine/kafka/cluster";
import { type Gathered, TopicReader } from "@/lib/engine/kafka/reader";
import { firstOf, messagesIn, stretchesFrom } from "@/lib/engine/kafka/stretch";
import { WindowJudge } from "@/lib/engine/stream/judge";
import { groupBy, known } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { STREAM_LIMITS } from "@/lib/model/limits";
import { NO_COUNTS } from "@/lib/model/streams/counts";
import { streamSettingsOf } from "@/lib/model/streams/plan";
import type { Span } from "@/lib/model/streams/report";
import { type Line, Reporter, type Watched } from "./reporter";

const DRAIN_ATTEMPTS = 3;

export interface WatchOptions extends Line {
  limits: SessionLimits;
  /** End once all that the topic holds has been counted. */
  drain: boolean;
}

interface Window extends Gathered {
  at: number;
  /** Where the reader stood when the window closed. */
  reached: Map<number, number>;
}

function isSame(a: Map<number, number>, b: Map<number, number>): boolean {
  return a.size === b.size && [...a].every(([partition, next]) => b.get(partition) === next);
}

export class TopicWatch {
  readonly reporters: Reporter[];
  private readonly windowMs: number;
  private readonly firstEnds: number[];
  private readonly sessions: Session[] = [];
  /** A session has one time zone. */
  private readonly judges = new Map<string, WindowJudge>();
  /** Lowered while so many messages are quarantined that a whole window could not be stored at once. */
  private mostMessages = Infinity;
  private failedWindows = 0;

  /** The contracts name one topic, and sample the same share of it. */
  private constructor(
    private readonly reader: TopicReader,
    contracts: Watched[],
    private readonly options: WatchOptions,
  ) {
    this.reporters = contracts.map((watched) => new Reporter(watched, options));
    this.firstEnds = reader.topic.extents.map(({ end }) => end);
    this.windowMs = Math.min(...contracts.map(({ contract }) => streamSettingsOf(contract).windowMs));
  }

  /** Throws if the topic cannot be read. Once it has been, failures are reported and tried again. */
  static async open(cluster: Cluster, contracts: [Watched, ...Watched[]], options: WatchOptions): Promise<TopicWatch> {
    const [{ source, contract }] = contracts;
    const reader = new TopicReader(cluster, await cluster.survey(source.topic), streamSettingsOf(contract).sample);
    return new TopicWatch(reader, contracts, options);
  }

  private async openJudges(): Promise<void> {
    const all = this.reporters.map(({ watched }) => watched);
    for (const [timezone, contracts] of groupBy(all, ({ contract }) => contract.timezone)) {
      const files = contracts.flatMap(({ otherFiles }) => [...otherFiles.values()].flat().map(({ path }) => path));
      const manyRules = contracts.some(({ rules }) => rules.length > 60);
      const session = await Session.open({ files, timezone, manyRules, limits: this.options.limits });
      this.sessions.push(session);
      this.judges.set(timezone, new WindowJudge(session, contracts));
    }
  }

  /** Each partition is read from the contract that is furthest behind. */
  private wantedOffsets(): Map<number, number> {
    const wanted = new Map<number, number>();
    for (const reporter of this.reporters.filter(({ topicId }) => topicId === this.reader.topic.id))
      for (const [partition, next] of reporter.next)
        wanted.set(partition, Math.min(next, wanted.get(partition) ?? next));
    return wanted;
  }

  private gather(signal: AbortSignal): Promise<Window> {
    const at = Date.now() - (Date.now() % this.windowMs);
    // On the clock's beat, so that several watchers' windows add up.
    const window = this.reader
      .gather({ until: at + this.windowMs, signal, stopsWhenCaughtUp: this.options.drain && !this.awaitsOthers() })
      .then((gathered) => ({ ...gathered, at, reached: new Map(this.reader.cursors) }));
    window.catch(() => undefined);
    return window;
  }

  /** Judges and reports a window for every contract, in as many pieces as it takes. */
  private async account(window: Window): Promise<void> {
    const silent = new Set(this.reporters);
    for (;;) {
      const owed = this.reporters
        .filter(({ topicId }) => topicId === window.topic.id)
        .map((reporter) => ({ reporter, stretches: stretchesFrom(window.stretches, reporter.next) }))
        .filter(({ stretches }) => stretches.length > 0);
      const [group] = groupBy(
        owed,
        ({ reporter }) => `${reporter.watched.contract.timezone} ${[...reporter.next]}`,
      ).values();
      if (!group?.[0]) break;
      const stretches = firstOf(group[0].stretches, this.mostMessages);
      const contracts = group.map(({ reporter }) => reporter.watched);
      const judged = await known(this.judges, group[0].reporter.watched.contract.timezone).judge(stretches, contracts);
      if ("fitting" in judged) {
        this.mostMessages = judged.fitting;
        continue;
      }
      if (
        messagesIn(stretches) === this.mostMessages &&
        judged.every(({ quarantine }) => 2 * quarantine.length < STREAM_LIMITS.quarantinedRows)
      )
        this.mostMessages *= 2;
      for (const [index, { reporter }] of group.entries()) {
        await reporter.report(window, judged[index] && { ...judged[index], at: window.at });
        silent.delete(reporter);
      }
      if (this.options.stopping.aborted && this.mostMessages < Infinity) break;
    }
    for (const reporter of silent) await reporter.report(window);
  }

  /** After an unclean election a log can end before the offsets that were read from it. */
  private async rewindTruncated(): Promise<void> {
    const isBeyond = ({ next, topicId }: Reporter): Span[] => {
      const { id, extents } = this.reader.topic;
      return (topicId === id ? extents : []).flatMap(({ partition, first, end }) => {
        const from = next.get(partition) ?? 0;
        // Without an id, this is also the only sign of a topic made again.
        return from > end ? { partition, from, to: id ? end : first } : [];
      });
    };
    for (const reporter of this.reporters) {
      if (isBeyond(reporter).length === 0) continue;
      // Another watcher may simply have read on since the last survey.
      const isSurveyed = await this.reader.survey().then(
        () => true,
        () => false,
      );
      const spans = isSurveyed ? isBeyond(reporter) : [];
      if (spans.length === 0) continue;
      const { topic } = this.reader;
      this.options.onNews(
        topic.name,
        `Kafka has cut short ${spans.length} of the partitions of ${topic.name}. Reading goes on.`,
      );
      await reporter.report(
        { topic },
        { at: Date.now(), spans, counts: NO_COUNTS, remarks: [], newest: null, quarantine: [] },
      );
    }
  }

  /** Whoever waits for a drain to end should hear that it cannot. */
  private giveUpOn({ problem }: Window): void {
    this.failedWindows = problem ? this.failedWindows + 1 : 0;
    if (problem && this.options.drain && this.failedWindows >= DRAIN_ATTEMPTS)
      throw new SluiceError("unavailable", problem);
  }

  /** Other watchers have yet to count some of what the topic held at the start. They may be dead, and leave it to this one. */
  private awaitsOthers(): boolean {
    const endOf = (partition: number): number =>
      Math.min(this.firstEnds[partition] ?? 0, this.reader.topic.extents[partition]?.end ?? 0);
    return this.reporters.some(({ orders }) => orders?.others.some(({ partition, next }) => next < endOf(partition)));
  }

  private isDrained({ isCaughtUp, reached }: Window): boolean {
    return this.options.drain && isCaughtUp && !this.awaitsOthers() && isSame(reached, this.wantedOffsets());
  }

  private async follow(): Promise<void> {
    const { reader, options } = this;
    while (!options.stopping.aborted) {
      await this.rewindTruncated();
      reader.cursors = this.wantedOffsets();
      const diverted = new AbortController();
      const divert = (): void => diverted.abort();
      options.stopping.addEventListener("abort", divert);
      let reading = this.gather(diverted.signal);
      try {
        // For as long as the server's offsets are the ones that the reader went on from.
        for (let isOnCourse = true; isOnCourse; ) {
          const window = await reading;
          if (!options.stopping.aborted) reading = this.gather(diverted.signal);
          options.onNews(`${window.topic.name} problem`, window.problem && `${window.problem} Trying again.`);
          await this.account(window);
          this.giveUpOn(window);
          if (options.stopping.aborted || this.isDrained(window)) return;
          const isCutShort = window.topic.extents.some(
            ({ partition, end }) => end < (window.reached.get(partition) ?? 0),
          );
          isOnCourse = !isCutShort && isSame(window.reached, this.wantedOffsets());
        }
      } finally {
        options.stopping.removeEventListener("abort", divert);
        divert();
        await reading;
      }
    }
  }

  async run(): Promise<void> {
    try {
      await this.openJudges();
      for (const reporter of this.reporters) await reporter.introduce();
      for (const reporter of this.reporters) await reporter.report(this.reader);
      await this.follow();
      for (const reporter of this.reporters) await reporter.report(this.reader, undefined, true);
    } finally {
      for (const session of this.sessions) session.close();
    }
  }
}
