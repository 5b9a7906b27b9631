// An incident as each team sees it: the facts that the policy decides on, and the record of what the team was told.
import { entryOf } from "@/lib/model/collections";
import { type Incident, isFailing, leadOf, presentSymptoms, type Symptom, type Told, type Trouble } from "./board";
import { keyOf, withoutEchoes } from "./findings";
import { covers, type Silence } from "./silences";

export interface Surroundings {
  /** Those in force. */
  silences: Silence[];
  /** The team that is really told, since several can share the fallback team. */
  recipientOf(owner: string | null): string | null;
  /** When the newest failure of any dataset was noted. */
  lastFailureAt: number;
}

export interface Case extends Pick<Incident, "sample" | "environment"> {
  team: string | null;
  /** Those that it owns or was told of. */
  troubles: Trouble[];
  /** The ones among them that it answers for now. */
  own: Trouble[];
  ownsCause: boolean;
  isFailing: boolean;
  /** Set once the cause and all of the team's troubles are over. */
  recoveredAt: number | null;
  isFlapping: boolean;
  isNews: boolean;
  /** Set when all that it would hear of is silenced. */
  silence: Silence | undefined;
  told: "nothing" | "affected" | "paged";
  toldAt: number;
  /** Symptoms of the cause that began after it was paged. */
  untold: Symptom[];
  /** It was paged for its own dataset, and has not heard that the cause is another team's. */
  isOwedNotice: boolean;
  /** Its troubles below the cause on which a check has failed since it was told of them, with those symptoms. */
  further: { trouble: Trouble; symptom: Symptom }[];
  /** Symptoms that no message speaks for yet, being silenced or history. */
  unspoken: Set<Symptom>;
  hasNewCause: boolean;
  isAcknowledged: boolean;
  stirredAt: number;
  lastFailureAt: number;
}

function teamKey(team: string | null): string {
  return team?.toLowerCase() ?? "";
}

function toldOf(trouble: Trouble, team: string | null): Told | undefined {
  return trouble.told.find((told) => teamKey(told.team) === teamKey(team));
}

function latest(times: number[]): number {
  return times.reduce((a, b) => Math.max(a, b), 0);
}

/** The owner of the cause comes first. */
export function casesOf(incident: Incident, members: Trouble[], around: Surroundings): Case[] {
  const lead = leadOf(incident, members);
  const teams = new Map<string, { team: string | null; troubles: Set<Trouble>; own: Trouble[] }>();
  const concern = (team: string | null, trouble: Trouble): { own: Trouble[] } => {
    const entry = entryOf(teams, teamKey(team), () => ({ team, troubles: new Set<Trouble>(), own: [] }));
    entry.troubles.add(trouble);
    return entry;
  };
  for (const trouble of new Set([lead, ...members])) {
    concern(around.recipientOf(trouble.owner), trouble).own.push(trouble);
    for (const { team } of trouble.told) concern(team, trouble);
  }

  return Array.from(teams.values(), ({ team, own, ...concerned }): Case => {
    const troubles = [...concerned.troubles];
    const ownsCause = own.includes(lead) && isFailing(lead);
    const heard = (
      ownsCause ? own.filter((each) => each === lead || (lead.bond && each.bond === lead.bond)) : own
    ).flatMap((trouble) =>
      withoutEchoes(presentSymptoms(trouble)).map((symptom) => ({
        trouble,
        symptom,
        silence: around.silences.find((silence) => covers(silence, trouble, symptom)),
      })),
    );
    const audible = heard.filter(({ silence }) => !silence);
    const marks = troubles.flatMap((trouble) => toldOf(trouble, team) ?? []);
    const leadMark = toldOf(lead, team);
    const isOver = !isFailing(lead) && !troubles.some(isFailing);
    const told = marks.some(({ paged }) => paged) ? "paged" : marks.length > 0 ? "affected" : "nothing";
    return {
      ...{ sample: incident.sample, environment: incident.environment, team, troubles, own, ownsCause, told },
      isFailing: heard.length > 0,
      recoveredAt: isOver ? latest([lead, ...troubles].map(({ changedAt }) => changedAt)) : null,
      isFlapping: lead.relapses > 0,
      isNews: ownsCause ? !incident.historic : heard.some(({ symptom }) => symptom.isNews),
      silence: audible.length > 0 ? undefined : heard.map(({ silence }) => silence).sort(bySoonestEnd)[0],
      toldAt: latest(marks.map(({ at }) => at)),
      untold: audible
        .filter(({ trouble, symptom }) => trouble === lead && symptom.isNews)
        .map(({ symptom }) => symptom)
        .filter((symptom) => leadMark?.paged && !leadMark.keys.includes(keyOf(symptom))),
      isOwedNotice: told === "paged" && !own.includes(lead) && !marks.some(({ noticed }) => noticed),
      further: audible.filter(
        ({ trouble, symptom }) =>
          symptom.type === "failed" && symptom.isNews && toldOf(trouble, team)?.keys.includes(keyOf(symptom)) === false,
      ),
      unspoken: new Set(heard.flatMap(({ symptom, silence }) => (silence || !symptom.isNews ? symptom : []))),
      hasNewCause: ownsCause && told === "paged" && !leadMark?.paged,
      isAcknowledged: incident.acknowledgedAt !== null,
      stirredAt: incident.stirredAt ?? 0,
      lastFailureAt: around.lastFailureAt,
    };
  });
}

function bySoonestEnd(a: Silence | undefined, b: Silence | undefined): number {
  return (a?.until ?? 0) - (b?.until ?? 0);
}

/** Notes that the team knows of its failing troubles as they are now. */
export function markTold({ team, own, unspoken }: Case, paged: boolean, at: number, isNotice = false): void {
  for (const trouble of own.filter(isFailing)) {
    const before = toldOf(trouble, team);
    const spoken = presentSymptoms(trouble).filter((symptom) => !unspoken.has(symptom));
    const keys = [...new Set([...(before?.keys ?? []), ...spoken.map(keyOf)])];
    const mark = { team, owner: trouble.owner, paged, noticed: isNotice || before?.noticed, keys, at };
    trouble.told = [...trouble.told.filter((told) => told !== before), mark];
  }
}

/** What a team was told of an incident also stands for its troubles that joined later. */
export function extendTold(it: Case): void {
  if (it.told === "nothing") return;
  const paged = it.told === "paged";
  const unmarked = it.own.filter((trouble) => toldOf(trouble, it.team)?.paged !== paged);
  markTold({ ...it, own: unmarked }, paged, it.toldAt);
}

export function forgetTold({ team, troubles }: Case): void {
  for (const trouble of troubles) trouble.told = trouble.told.filter((told) => teamKey(told.team) !== teamKey(team));
}
