import type { Episode, EpisodeType } from "@/lib/model/health/episodes";
import type { MonitorSettings } from "@/lib/model/monitors";
import type { DayRange } from "@/lib/model/ranges";
import type { MonitorPoint } from "@/lib/model/views/monitors";
import type { Calendar } from "@/lib/monitors/calendar";

export interface Found extends Episode {
  /** The time of what was judged, by which a person says that it was expected. */
  about: number;
}

/** What one monitor is asked. */
export interface Brief {
  now: number;
  /** Verdicts that ended before this are not needed. */
  since: number;
  calendar: Calendar;
  settings: MonitorSettings;
  /** Whether it may judge by the dataset's history. */
  learns: boolean;
  /** The times that people said were expected, oldest first. */
  excuses: number[];
}

/** What one monitor answers. */
export interface Findings {
  /** Also those that will begin unless something arrives. */
  episodes: Found[];
  state: "none" | "learning" | "watching";
  /** How things stand when no verdict does. */
  describe(): string;
  chart(range: DayRange): MonitorPoint[];
}

export interface Moment {
  at: number;
  /** Absent when all is well from then on. */
  finding?: { type: EpisodeType; because: string; about: number; check?: string | null };
}

/** Each finding stands until the next moment. Takes moments oldest first. */
export function episodesOf(moments: Moment[], learned: boolean): Found[] {
  return moments.flatMap(({ at, finding }, index) => {
    const until = moments[index + 1]?.at ?? null;
    return finding && until !== at ? { check: null, ...finding, learned, since: at, until } : [];
  });
}

export function nothingToWatch(because: string): Findings {
  return { episodes: [], state: "none", describe: () => because, chart: () => [] };
}
