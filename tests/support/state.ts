import { db } from "@/lib/platform/store/current";
import { loadBlocks } from "@/lib/services/quarantine/blocks/store";

/** These tell when or in what order things came, and may differ. */
const OF_ARRIVAL = ["id", "revision", "groupId", "hash", "heardAt", "monitorAt", "monitorFrom", "monitorRestUntil"];

/** Every quarantined row that still has its values, unmasked. */
export async function storedRows() {
  const ids = (await db().prisma.quarantineBlock.findMany({ orderBy: { id: "asc" } })).map(({ id }) => id);
  return (await loadBlocks(db(), ids)).flatMap(({ head: { datasetId, runId }, rows }) =>
    rows.map(({ id, state, work, original, values }) => ({
      id,
      datasetId,
      runId,
      state,
      reasons: work.reasons,
      origin: original.origin ?? null,
      values,
    })),
  );
}

/** All that the store says about reported data, with ids replaced by names, so that two stores can be compared. */
export async function storedState() {
  const { prisma } = db();
  const datasets = await prisma.dataset.findMany();
  const checks = await prisma.check.findMany();
  const runs = await prisma.run.findMany();
  const updates = await prisma.pipelineUpdate.findMany();
  const labels = (rows, label) => new Map(rows.map((row) => [row.id, label(row)]));
  const dataset = labels(datasets, (row) => `${row.environment} ${row.name}`);
  const check = labels(checks, (row) => `${dataset.get(row.datasetId)} ${row.name}`);
  const pipeline = labels(await prisma.pipeline.findMany(), (row) => row.name);
  const references = {
    datasetId: dataset,
    fromId: dataset,
    toId: dataset,
    checkId: check,
    pipelineId: pipeline,
    runId: labels(runs, (row) => `${dataset.get(row.datasetId)} ${row.at} ${row.flow}`),
    updateId: labels(updates, (row) => `${pipeline.get(row.pipelineId)} ${row.key}`),
  };
  const sorted = (object, rename = (key) => key) =>
    Object.entries(JSON.parse(object ?? "{}"))
      .map(([key, value]) => [rename(key), value])
      .sort();
  const named = (rows) =>
    rows
      .map((stored) => {
        const row = Object.fromEntries(Object.entries(stored).filter(([field]) => !OF_ARRIVAL.includes(field)));
        for (const [field, names] of Object.entries(references))
          if (row[field]) row[field] = names.get(row[field]) ?? "dangling";
        if ("failures" in row) row.failures = sorted(row.failures, (id) => check.get(Number(id)));
        if ("kinds" in row) row.kinds = sorted(row.kinds);
        return row;
      })
      .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  const saysSomething = ({ environment: _environment, day: _day, owner: _owner, ...sums }) =>
    Object.values(sums).some(Boolean);
  return {
    datasets: named(datasets),
    aliases: named(await prisma.alias.findMany()),
    checks: named(checks),
    runs: named(runs),
    results: named(await prisma.result.findMany()),
    days: named(await prisma.datasetDay.findMany()),
    ownerDays: named((await prisma.ownerDay.findMany()).filter(saysSomething)),
    pipelines: [...pipeline.values()].sort(),
    updates: named(updates),
    claims: named(await prisma.claim.findMany()),
    edges: named(await prisma.edge.findMany()),
    columnEdges: named(await prisma.columnEdge.findMany()),
    rows: named(await storedRows()),
    masks: named(await prisma.columnMask.findMany()),
    contracts: named(await prisma.contract.findMany()),
    contractEntries: named(await prisma.contractEntry.findMany()),
    contractCutoffs: named(await prisma.cutoff.findMany({ where: { scope: { contains: " contract:" } } })),
    tallies: named(await prisma.quarantineTally.findMany()),
  };
}

export const storedDataset = (name) => db().prisma.dataset.findFirst({ where: { name } });
