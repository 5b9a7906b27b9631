import { known, newestBy } from "@/lib/model/collections";
import { formatList } from "@/lib/model/format";
import type { Definition } from "@/lib/model/report";
import { IGNORE_KNOWN, insertRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { markChanged } from "@/lib/services/health/changes";
import { TRAITS } from "./checks";
import { keepNewest, OBSERVED, scopeIn, settleOmissions, settleScopes } from "./claims";
import { storeDescriptions } from "./descriptions";
import { type Scoped, storeColumnEdges, storeEdges } from "./edges";
import type { Intake } from "./intake";

/** Every dataset's name and consumer's key in a definition. */
export function namesIn({
  datasets = [],
  consumers = [],
  checks = [],
  edges = [],
  columnEdges = [],
}: Definition): string[] {
  return [
    ...datasets.map(({ name }) => name),
    ...consumers.map(({ key }) => key),
    ...checks.map(({ dataset }) => dataset),
    ...[...edges, ...columnEdges].flatMap(({ from, to }) => [from, to]),
  ];
}

async function declareChecks(intake: Intake, definitions: Scoped[]): Promise<void> {
  const { tx } = intake;
  const checks = newestBy(
    definitions.flatMap(({ scope, at, checks = [] }) =>
      checks.map((check) => ({ ...check, datasetId: known(intake.ids, check.dataset), scope, at, declaredAt: at })),
    ),
    ({ datasetId, name }) => `${datasetId} ${name}`,
  );
  if (checks.length === 0) return;
  const stored = await tx.query<{ datasetId: number; name: string }>(sql`
    SELECT "datasetId", name FROM "Check" WHERE "datasetId" IN ${idList(new Set(checks.map(({ datasetId }) => datasetId)))}`);
  const keys = new Set(stored.map(({ datasetId, name }) => `${datasetId} ${name}`));
  for (const { datasetId, name } of checks) {
    const isNew = !keys.has(`${datasetId} ${name}`);
    intake.tally.meet("checks", `${datasetId} ${name}`, isNew);
    if (isNew) tx.bump("layout");
    markChanged(intake, datasetId);
  }
  const columns = { datasetId: "int", name: "text", ...TRAITS, scope: "text", declaredAt: "float" } as const;
  const undeclared = sql`OR "Check"."declaredAt" IS NULL`;
  const conflict = keepNewest("Check", ["datasetId", "name"], [...Object.keys(TRAITS), "scope"]);
  await insertRows(tx, "Check", columns, checks, sql`${conflict} ${undeclared}`);
}

export async function storeDefinitions(intake: Intake, sent: Definition[]): Promise<void> {
  if (sent.length === 0) return;
  const { tx, environment } = intake;
  const definitions = sent.map(
    (each): Scoped => ({ ...each, scope: each.scope ? scopeIn(environment, each.scope) : OBSERVED }),
  );
  const claims = newestBy(
    definitions.flatMap((definition) => {
      const { scope, at } = definition;
      // A scope that only lists checks, such as one flow's, has no say in whether their dataset exists.
      const names = namesIn({ ...definition, checks: [] });
      return names.map((name) => ({ datasetId: known(intake.ids, name), scope, at, declaredAt: at }));
    }),
    ({ datasetId, scope }) => `${datasetId} ${scope}`,
  );
  const claimColumns = { datasetId: "int", scope: "text", declaredAt: "float" } as const;
  await insertRows(tx, "Claim", claimColumns, claims, keepNewest("Claim", ["datasetId", "scope"]));
  await storeDescriptions(intake, definitions);
  await declareChecks(intake, definitions);
  // Known, until its edge is written.
  intake.tally.records.known += definitions.filter(({ isRecord }) => isRecord).length;
  await storeEdges(intake, definitions);
  await storeColumnEdges(intake, definitions);

  const declared = definitions.filter(({ scope }) => scope !== OBSERVED);
  const cutoffs = declared.flatMap(({ scope, completeSince: at }) => (at === undefined ? [] : [{ scope, at }]));
  await insertRows(tx, "Cutoff", { scope: "text", at: "float" }, cutoffs, IGNORE_KNOWN);
  const affected = await settleScopes(intake, [...new Set(declared.map(({ scope }) => scope))]);
  const omitted = await settleOmissions(intake, new Set([...affected, ...claims.map(({ datasetId }) => datasetId)]));
  if (omitted.length > 0) intake.tally.notes.add(`No longer declared: ${formatList(omitted.sort(), 5)}.`);
}
