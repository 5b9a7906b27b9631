// One filter, asked of a block's summary first and of its rows only when that cannot tell.
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { QuarantineState } from "@/lib/model/vocabulary";
import type { Block, Row } from "./block";
import { type BlockStanding, blockOfRow, fileOf, stateIn, valueIn, type Work } from "./row";
import { markOfCell, markOfOrigin } from "./sieve";
import { type Summary, type Traits, traitsOf } from "./summary";

export const NOBODY = "nobody";

export interface Summarised extends Summary {
  id: number;
  runId: number;
  at: number;
  standing: BlockStanding;
  added: number;
}

export interface Scope {
  now: number;
  /** Rows added after this revision are left out. */
  asOf: number;
  /** The runs that the filter's `run` names. */
  runIds?: ReadonlySet<number>;
}

export class Matcher {
  /** A block's sieve holds all of these if any of its rows matches. */
  readonly marks: number[];
  /** Whether it asks of rows only what their traits tell. */
  readonly byTraits: boolean;
  private readonly state: QuarantineState | undefined;
  private readonly cells: [string, string | null][];
  private readonly ids: Set<number> | undefined;
  private readonly idBlocks: Set<number> | undefined;
  private readonly except: Set<number>;
  private readonly exceptBlocks: Set<number>;

  constructor(
    readonly filter: RowFilter,
    private readonly scope: Scope,
  ) {
    const { ids, except = [], run, batch, action, origin, values = {} } = filter;
    this.state = filter.state ?? ((ids ?? run ?? batch ?? action) === undefined ? "pending" : undefined);
    this.cells = Object.entries(values);
    this.ids = ids && new Set(ids);
    this.idBlocks = ids && new Set(ids.map(blockOfRow));
    this.except = new Set(except);
    this.exceptBlocks = new Set(except.map(blockOfRow));
    // A row may have a null by lacking the column, which leaves no mark.
    this.marks = this.cells.flatMap(([column, value]) => (value === null ? [] : markOfCell(column, value)));
    if (origin) this.marks.push(markOfOrigin(origin));
    this.byTraits = !ids && !origin && this.cells.length === 0 && except.length === 0;
  }

  fits(traits: Traits, standing: BlockStanding): boolean {
    const { reason, assignee, repaired, batch, action } = this.filter;
    return (
      (this.state === undefined || stateIn(standing, traits.state) === this.state) &&
      (reason === undefined || traits.reasons.includes(reason)) &&
      (assignee === undefined || (traits.assignee ?? NOBODY) === assignee.toLowerCase()) &&
      (repaired === undefined || Boolean(traits.repairs) === repaired) &&
      (batch === undefined || traits.batch === batch) &&
      (action === undefined || Boolean(traits.actions?.includes(action)))
    );
  }

  /** No more of the block's rows than this match. */
  atMost({ id, runId, at, added, standing, kinds }: Summarised): number {
    const { now, asOf, runIds } = this.scope;
    const { olderThan = -Infinity, newerThan = Infinity } = this.filter;
    if (added > asOf || now - at < olderThan || now - at >= newerThan) return 0;
    if (runIds?.has(runId) === false || this.idBlocks?.has(id) === false) return 0;
    let rows = 0;
    for (const kind of kinds) if (this.fits(kind, standing)) rows += kind.rows;
    return rows;
  }

  /** Whether the rows whose traits fit are just those that an offence under `reason` counts. */
  isOffence({ kinds, standing }: Summarised, reason: string, amongThoseWithIt = false): boolean {
    return kinds.every((kind) => {
      const hasIt = kind.reasons.includes(reason);
      return (amongThoseWithIt && !hasIt) || this.fits(kind, standing) === (hasIt && kind.state === "pending");
    });
  }

  /** How many of the block's rows match, if its summary tells. */
  exactly(block: Summarised): number | undefined {
    const [cell, second] = this.cells;
    if (this.ids || this.filter.origin || second || this.exceptBlocks.has(block.id)) return undefined;
    if ((block.grown ?? 0) > this.scope.asOf) return undefined;
    if (!cell) return this.atMost(block);
    for (const { reason, column, top, complete } of block.offences) {
      if (column !== cell[0] || !this.isOffence(block, reason)) continue;
      return top.find(([value]) => value === cell[1])?.[1] ?? (complete ? 0 : undefined);
    }
    return undefined;
  }

  /** For a block that `atMost` has let through. */
  rowsOf(block: Block): Row[] {
    const { origin } = this.filter;
    const fitting = new Map<Work, boolean>();
    return block.rows.filter((row) => {
      const { work, id } = row;
      if ((work.added ?? 0) > this.scope.asOf) return false;
      if (!fitting.has(work)) fitting.set(work, this.fits(traitsOf(work), block.head.standing));
      if (!fitting.get(work) || this.ids?.has(id) === false || this.except.has(id)) return false;
      if (origin && row.original.origin !== origin && fileOf(row.original.origin ?? "") !== origin) return false;
      return this.cells.every(([column, value]) => valueIn(row.values, column) === value);
    });
  }
}
