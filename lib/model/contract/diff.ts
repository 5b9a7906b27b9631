import { groupBy } from "@/lib/model/collections";
import { formatDuration, formatList } from "@/lib/model/format";
import { describeGuarantee, implies, isEquivalent, isSame, subjectOf } from "./guarantees";
import { columnsOf, type Rule, rulesOf } from "./rules";
import { type Column, type Contract, modeOf } from "./schema";
import { targetTableOf } from "./sections/target";

export interface Change {
  /** It can break a consumer of the dataset. */
  breaking: boolean;
  text: string;
}

function changed(subject: string, old: unknown, next: unknown, breaking = false): Change[] {
  if (isSame(old, next)) return [];
  if (old === undefined) return [{ breaking, text: `${subject} is now ${next}.` }];
  if (next === undefined) return [{ breaking, text: `${subject} is no longer set; it was ${old}.` }];
  return [{ breaking, text: `${subject} changed from ${old} to ${next}.` }];
}

/** Folding a line of prose is layout. */
function reworded(subject: string, old: string | undefined, next: string | undefined): Change[] {
  const [before, after] = [old, next].map((text = "") => text.replace(/\s+/g, " ").trim());
  if (before === after) return [];
  return [{ breaking: false, text: `${subject} ${!before ? "was added" : after ? "changed" : "was removed"}.` }];
}

function listed(names: string[] | undefined): string | undefined {
  return names && `[${names.toSorted().join(", ")}]`;
}

function entriesOfBoth<Value>(
  old: Record<string, Value> = {},
  next: Record<string, Value> = {},
): [string, Value | undefined, Value | undefined][] {
  const [before, after] = [new Map(Object.entries(old)), new Map(Object.entries(next))];
  return [...new Set([...before.keys(), ...after.keys()])].map((key) => [key, before.get(key), after.get(key)]);
}

function scheduleOf({ schedule, timezone }: Contract): string | undefined {
  return schedule && `"${schedule.cron}" in ${schedule.timezone ?? timezone}`;
}

function settingChanges(old: Contract, next: Contract): Change[] {
  const shown = (value: unknown): unknown => (Array.isArray(value) ? listed(value) : value);
  const [oldTarget, nextTarget] = [old, next].map(
    (contract) => targetTableOf(contract)?.table ?? contract.target?.path?.replace(/^\.\/|\/+$/g, ""),
  );
  const isAudit = modeOf(old) === "audit";
  return [
    ...changed("The dataset", old.dataset, next.dataset, true),
    ...changed("The target", oldTarget, nextTarget, oldTarget !== undefined),
    ...changed("The mode", modeOf(old), modeOf(next), !isAudit),
    ...changed("The time zone", old.timezone, next.timezone, true),
    ...changed("The key", listed(old.key), listed(next.key), old.key !== undefined),
    ...changed("The owner", old.owner, next.owner),
    ...changed("The schedule", scheduleOf(old), scheduleOf(next)),
    ...reworded("The description", old.description, next.description),
    // An audit's source is the very table that consumers read.
    ...entriesOfBoth<unknown>(old.source, next.source).flatMap(([key, before, after]) => {
      const moved = isAudit && before !== undefined && (key === "path" || key === "table");
      return changed(`The source's ${key}`, shown(before), shown(after), moved);
    }),
    ...changed("gate.closeOn", listed(old.gate?.closeOn), listed(next.gate?.closeOn)),
    ...changed("The tier", old.tier, next.tier),
    ...(["monitors", "profile", "quarantineFrom"] as const).flatMap((key) =>
      changed(key, JSON.stringify(old[key]), JSON.stringify(next[key])),
    ),
    ...(["retention", "expireAfter"] as const).flatMap((key) =>
      changed(
        `quarantine.${key}`,
        ...([old, next].map(({ quarantine }) => quarantine[key] && formatDuration(quarantine[key])) as [
          unknown,
          unknown,
        ]),
      ),
    ),
    ...changed("tableNames", listed(old.tableNames), listed(next.tableNames)),
    ...changed("quarantine.keep", listed(old.quarantine.keep), listed(next.quarantine.keep)),
    ...entriesOfBoth(old.runbook, next.runbook).flatMap(([name, before, after]) =>
      reworded(`The runbook for ${name}`, before, after),
    ),
  ];
}

function columnChanges(name: string, old: Column, next: Column, isLoad: boolean): Change[] {
  // A wider type brings values that a reader cannot hold, and a narrower one changes the stored type under it.
  const retypes = old.type !== undefined || (isLoad && next.type !== "text");
  const privacy = `Column ${name} is ${next.pii ? "now" : "no longer"} marked as personal.`;
  return [
    ...changed(`The type of ${name}`, old.type, next.type, retypes),
    ...(Boolean(old.pii) === Boolean(next.pii) ? [] : [{ breaking: false, text: privacy }]),
    ...changed(`looseType of ${name}`, Boolean(old.looseType), Boolean(next.looseType), next.looseType),
    ...changed(`The date format of ${name}`, old.dateFormat, next.dateFormat),
    ...reworded(`The description of ${name}`, old.description, next.description),
  ];
}

function enforces({ action }: Rule): boolean {
  return action !== "warn";
}

function describeEdit(old: Rule, next: Rule): string {
  const [before, after] = [describeGuarantee(old), describeGuarantee(next)];
  if (before !== after) return `from "${before}" to "${after}"`;
  if (old.test !== "values" || next.test !== "values" || !old.allowed) return "in its details";
  const only = (ours: string[] = [], theirs: string[] = []): string =>
    formatList(
      ours.filter((value) => !theirs.includes(value)),
      10,
    ) || "nothing";
  return `to allow ${only(next.allowed, old.allowed)} and refuse ${only(old.allowed, next.allowed)}`;
}

function ruleChanges(old: Rule, next: Rule, breaking: boolean): Change[] {
  const isEdited = !isEquivalent(old, next);
  return [
    ...changed("The name of a check", old.name, next.name),
    ...(isEdited ? [{ breaking, text: `Check ${next.name} changed ${describeEdit(old, next)}.` }] : []),
    ...changed(`The action of ${next.name}`, old.action, next.action, breaking && enforces(old) && !enforces(next)),
    ...changed(`The kind of ${next.name}`, old.kind, isEdited ? old.kind : next.kind),
    ...reworded(`The description of ${next.name}`, old.description, next.description),
  ];
}

function checkChanges(old: Contract, next: Contract, isReported: (rule: Rule) => boolean): Change[] {
  const [oldRules, nextRules] = [rulesOf(old), rulesOf(next)];
  const bySubject = groupBy(nextRules, subjectOf);
  const alike = (rule: Rule): Rule[] => bySubject.get(subjectOf(rule)) ?? [];
  const listedChecks = new Set([...old.expectations, ...old.reconcile].map(({ name }) => name));
  // What a contract says of its columns, size and freshness is relied on, even where a breach only warns.
  const isPromise = (rule: Rule): boolean => enforces(rule) || (!listedChecks.has(rule.name) && rule.test !== "schema");
  const isWithdrawn = (rule: Rule): boolean =>
    isPromise(rule) &&
    !implies(
      alike(rule).filter((other) => enforces(other) || !enforces(rule)),
      rule,
    );

  const oldNames = new Set(oldRules.map(({ name }) => name));
  const byName = new Map(nextRules.map((rule) => [rule.name, rule]));
  const added = new Set(nextRules.filter(({ name }) => !oldNames.has(name)));
  const changes = oldRules.flatMap((rule): Change[] => {
    const successor =
      byName.get(rule.name) ?? alike(rule).find((other) => added.has(other) && isEquivalent(rule, other));
    if (!successor) {
      const text = `Check ${rule.name} was removed: ${describeGuarantee(rule)}.`;
      return isReported(rule) ? [] : [{ breaking: isWithdrawn(rule), text }];
    }
    added.delete(successor);
    const isUntouched = isSame(rule, successor) || (rule.test === "unique" && rule.isKey);
    return isUntouched ? [] : ruleChanges(rule, successor, isWithdrawn(rule));
  });
  for (const rule of added) {
    const text = `Check ${rule.name} was added (${rule.action}): ${describeGuarantee(rule)}.`;
    if (!isReported(rule)) changes.push({ breaking: false, text });
  }
  return changes;
}

/** Every difference in meaning, the breaking ones first. */
export function diffContracts(old: Contract, next: Contract): Change[] {
  const [before, after] = [columnsOf(old), columnsOf(next)];
  const removed = [...before.keys()].filter((name) => !after.has(name));
  const added = [...after].filter(([name]) => !before.has(name));
  const isReported = (rule: Rule): boolean =>
    rule.test === "type" || (rule.test === "unique" && rule.isKey) || removed.includes(rule.column ?? "");
  const changes = [
    ...settingChanges(old, next),
    ...removed.map((name) => ({ breaking: true, text: `Column ${name} was removed or renamed.` })),
    ...added.map(([name, { type }]) => ({
      breaking: false,
      text: `Column ${name}${type ? ` (${type})` : ""} was added.`,
    })),
    ...[...before].flatMap(([name, column]) =>
      columnChanges(name, column, after.get(name) ?? column, modeOf(next) === "load"),
    ),
    ...checkChanges(old, next, isReported),
  ];
  return changes.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
}
