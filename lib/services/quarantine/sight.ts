// What one request may see of a dataset's rows. Every way to a value starts here.
import { suggest } from "@/lib/model/contract/faults";
import { MALFORMED_TEXT } from "@/lib/model/contract/rules";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import { clearedColumns } from "@/lib/model/mask-rules";
import { MASK } from "@/lib/model/masking";
import { isoTime, MINUTE } from "@/lib/model/time";
import type { InQueue, Reveal, RevealRequest, RowFilter, ShownColumn } from "@/lib/model/views/quarantine-rows";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { hashSecret, newSecret } from "@/lib/platform/secrets";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import type { Caller } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { findCurrent } from "@/lib/services/contracts/find";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { columnsInOrder } from "./columns";
import { credentialOf, requireSight } from "./guard";
import { readMasks } from "./masks";

const REVEAL_MS = 15 * MINUTE;
const LISTED_IN_AUDIT = 50;

export class Sight {
  readonly visible: ReadonlySet<string>;

  constructor(
    readonly dataset: Dataset,
    /** Every column that rows or a contract have named. */
    readonly columns: string[],
    readonly cleared: ReadonlySet<string>,
    readonly revealed: string[],
  ) {
    this.visible = new Set([...cleared, ...revealed]);
  }

  show(column: string, value: string | null): string | null {
    return this.visible.has(column) ? value : MASK;
  }

  describe(name: string): ShownColumn {
    const masked = !this.visible.has(name);
    return { name, masked, revealed: !masked && !this.cleared.has(name) };
  }

  requireColumn(column: string): void {
    if (column === MALFORMED_TEXT || this.columns.includes(column)) return;
    throw new SluiceError(
      "invalid",
      `${this.dataset.name} has no column named "${column}".${suggest(column, this.columns)}`,
    );
  }

  /** `use` ends the sentence "Reveal it to…". */
  requireVisible(column: string, use: string): void {
    this.requireColumn(column);
    if (!this.visible.has(column)) throw new SluiceError("forbidden", `${column} is masked. Reveal it to ${use}.`);
  }
}

async function revealedBy(actor: Caller, datasetId: number, secret: string, { ids }: RowFilter): Promise<string[]> {
  const where = { hash: hashSecret(secret), datasetId, holder: credentialOf(actor), expiresAt: { gt: Date.now() } };
  const reveal = await db().prisma.reveal.findFirst({ where });
  if (!reveal) throw new SluiceError("forbidden", "This reveal has ended, or is not yours. Reveal the columns again.");
  const rowIds = reveal.rowIds === null ? undefined : new Set<number>(JSON.parse(reveal.rowIds));
  if (rowIds && !ids?.every((id) => rowIds.has(id)))
    throw new SluiceError("forbidden", "This reveal is for some rows only. Name them in the filter's ids.");
  return JSON.parse(reveal.columns);
}

/** Authorises. A filter on a masked column is refused, since its matches would tell the values. */
export async function openSight(
  actor: Caller,
  input: InQueue & { reveal?: string; filter?: RowFilter },
): Promise<Sight> {
  const { reveal, filter = {} } = input;
  const dataset = await loadDataset(db(), actor, "viewer", { name: input.dataset, environment: input.environment });
  requireSight(actor, dataset);
  const masks = await readMasks(db(), dataset.id);
  const revealed = reveal === undefined ? [] : await revealedBy(actor, dataset.id, reveal, filter);
  const sight = new Sight(
    dataset,
    columnsInOrder(
      (await findCurrent(db(), dataset.id))?.contract,
      masks.map(({ column }) => column),
    ),
    clearedColumns(masks),
    revealed,
  );
  for (const column of Object.keys(filter.values ?? {})) sight.requireVisible(column, "filter by it");
  return sight;
}

export async function openSightById(actor: Caller, id: number): Promise<Sight> {
  const { name, environment } = await db().prisma.dataset.findUniqueOrThrow({ where: { id } });
  return openSight(actor, { dataset: name, environment });
}

export async function revealColumns(actor: Caller, input: RevealRequest): Promise<Reveal> {
  const { columns, ids, reason } = input;
  const sight = await openSight(actor, input);
  for (const column of columns) sight.requireColumn(column);
  const reveal = newSecret();
  return transact(async (tx) => {
    const expiresAt = tx.now + REVEAL_MS;
    await tx.prisma.reveal.deleteMany({ where: { expiresAt: { lt: tx.now } } });
    const scope = { columns: JSON.stringify(columns), rowIds: ids && JSON.stringify(ids) };
    await tx.prisma.reveal.create({
      data: { hash: hashSecret(reveal), datasetId: sight.dataset.id, holder: credentialOf(actor), ...scope, expiresAt },
    });
    const rows = ids ? `row ${formatList(ids.map(String), LISTED_IN_AUDIT)}` : "every row";
    await audit(
      tx,
      actor,
      "quarantine.reveal",
      subjectOf(sight.dataset),
      `${formatList(columns, LISTED_IN_AUDIT)} in ${rows}: ${reason}`,
    );
    return { reveal, expiresAt: isoTime(expiresAt) };
  });
}
