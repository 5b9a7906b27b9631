import { type Actor, maySeeRows } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { type ParsedContract, parseContract } from "@/lib/model/contract/parse";
import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import { isConsumerKey } from "@/lib/model/names";
import type { Definition } from "@/lib/model/report";
import { checksOf } from "@/lib/model/streams/plan";
import type { ContractReceipt, SentContract } from "@/lib/model/views/contract";
import { contractVersion } from "@/lib/platform/contract-version";
import { type Db, db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { audit } from "@/lib/services/audit";
import { authoriseIn } from "@/lib/services/authorise";
import { subjectOf } from "@/lib/services/datasets/load";
import { changeDatasets } from "@/lib/services/health/refresh";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { resolveNames } from "@/lib/services/ingest/names";
import { storeSlice } from "@/lib/services/ingest/store-slice";
import { describeUnapplied, settlePromotions } from "@/lib/services/promotions/settle";
import { maskByContract } from "@/lib/services/quarantine/masks";
import { noteContractFile } from "./file";
import { type Entry, findEntries, findParsed, isNewer } from "./find";
import { settlePolicy } from "./policy";
import { contractScope } from "./scope";

const COLUMNS_AUDITED = 50;

interface Sent extends Entry {
  text: string;
  table: string;
}

/**
 * The entries that a contract adds to the history, oldest first. Sending the current version writes nothing, so
 * only the runs show that it was still in use after a contract that arrives late.
 */
async function entriesAdded(db: Db, datasetId: number, sent: Entry, isKnown: boolean): Promise<Entry[]> {
  const [current] = await findEntries(db, datasetId, 1);
  if (current?.version === sent.version) return [];
  if (!current || !isNewer(sent, current)) return isKnown ? [] : [sent];
  const [resumed] = await db.query<{ at: number }>(sql`
    SELECT at FROM "Run" WHERE "datasetId" = ${datasetId} AND at > ${sent.at} AND contract = ${current.version}
    ORDER BY at LIMIT 1`);
  if (!resumed) return [sent];
  return isKnown ? [] : [sent, { ...current, at: resumed.at }];
}

/** The name of its dataset, if there is nothing to store. Neither parses nor takes the writers' lock. */
async function nameIfSettled(environment: string, sent: Sent): Promise<string | undefined> {
  const [stored] = await db().query<{ datasetId: number; name: string }>(sql`
    SELECT c."datasetId", c.name FROM "Contract" c CROSS JOIN "Alias" a
    WHERE c.version = ${sent.version} AND c."table" = ${sent.table}
      AND a.environment = ${environment} AND a.name = c.name AND a."datasetId" = c."datasetId"`);
  return stored && (await entriesAdded(db(), stored.datasetId, sent, true)).length === 0 ? stored.name : undefined;
}

function definitionOf(contract: Contract, dataset: string, scope: string, at: number): Definition {
  return {
    scope,
    at,
    completeSince: at,
    datasets: [{ name: dataset, owner: contract.owner, description: contract.description }],
    checks: checksOf(contract).map(({ name, kind, action, column, description }) => {
      return { dataset, name, kind, action, column, description };
    }),
  };
}

async function storeContract(intake: Intake, sent: Sent, parsed: ParsedContract): Promise<void> {
  const { tx, actor } = intake;
  const { version, text, table } = sent;
  const name = parsed.contract.dataset;
  await resolveNames(intake, new Set([name]), []);
  const datasetId = known(intake.ids, name);
  // Read before the contract names an owner, so that a sender cannot make itself the steward.
  const dataset = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: datasetId } });
  const isKnown = (await tx.prisma.contract.count({ where: { datasetId, version } })) > 0;
  const entries = await entriesAdded(tx, datasetId, sent, isKnown);
  if (entries.length === 0) return;
  if (!isKnown)
    await tx.prisma.contract.create({
      data: { datasetId, version, name, table, text, parsed: JSON.stringify(parsed) },
    });
  await tx.prisma.contractEntry.createMany({
    data: entries.map(({ at, version, sentBy }) => ({ datasetId, at, version, sentBy })),
  });

  const versions = await findParsed(
    tx,
    datasetId,
    entries.map((entry) => entry.version),
  );
  const definitions = entries.map((entry) =>
    definitionOf(known(versions, entry.version).contract, name, contractScope(datasetId), entry.at),
  );
  await storeSlice(intake, { definitions, runs: [], events: [], lookups: [] });
  await settlePolicy(intake, datasetId);
  const [current] = await findEntries(tx, datasetId, 1);
  if (current?.version === version) await settlePromotions(tx, datasetId, { version, isKnown });
  // The admin token and the local CLI are nobody: they run whatever contract a pipeline was given.
  const bySteward = actor.userId !== undefined && maySeeRows(actor, dataset.owner);
  const how = { isCurrent: current?.version === version, bySteward };
  const changed = await maskByContract(tx, datasetId, parsed.contract, how);

  if (intake.sample) return;
  await audit(tx, actor, "contract.record", subjectOf(dataset), version);
  for (const [verb, columns] of Object.entries(changed).filter(([, { length }]) => length > 0)) {
    const detail = `${formatList(columns, COLUMNS_AUDITED)}, by contract ${version}`;
    await audit(tx, actor, `column.${verb}`, subjectOf(dataset), detail);
  }
}

async function store(actor: Actor, environment: string, sent: Sent, sample: boolean, tally: Tally): Promise<string> {
  const parsed = parseContract(sent.text, { name: "contract", table: sent.table || undefined });
  const { dataset } = parsed.contract;
  if (isConsumerKey(dataset)) throw new SluiceError("invalid", `${dataset} names a consumer, which has no contract.`);
  await changeDatasets((changes) =>
    storeContract({ ...changes, actor, environment, sample, tally, ids: new Map() }, sent, parsed),
  );
  return dataset;
}

/** Stores a version of a contract. The answer speaks only of the text that was sent, as an ingest token may read no other. */
export async function recordContract(actor: Actor, input: SentContract, sample = false): Promise<ContractReceipt> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const { text, table = "", file, at = Date.now() } = input;
  const version = contractVersion(text);
  const sent = { text, table, at, version, sentBy: actor.name };
  const tally = new Tally();
  const dataset = (await nameIfSettled(environment, sent)) ?? (await store(actor, environment, sent, sample, tally));
  if (file) await noteContractFile(environment, dataset, file, at);
  const notices = [...tally.notes, await describeUnapplied(environment, dataset, version)];
  return { dataset, version, notice: notices.filter(Boolean).join(" ") || null };
}
