// Turns the records of a quarantine table into rows for the store. An import and a pull both read through this.
import { invalid } from "@/lib/importers/documents";
import { SkipTally } from "@/lib/importers/format";
import { isSluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import type { RowValues } from "@/lib/model/masking";
import { charactersIn } from "@/lib/model/quarantine/row";
import type { TableRow } from "@/lib/model/quarantine/table-rows";
import { parseTime } from "@/lib/model/time";
import { Identifier, rememberingLast } from "./identity";
import { withoutValues } from "./quoted-values";
import { type Reasons, readReasons } from "./reasons";

const CELLS_REMEMBERED = 2000;
/** About 50 ms of the store's work. */
const PIECE = { rows: 2048, characters: 600_000 };

/** As the table spells them. */
export interface TableColumns {
  reasons: string;
  id?: string;
  time?: string;
}

export interface TableRecord {
  reasons: unknown;
  /** DQX's. */
  hasWarnings: boolean;
  /** Without the reasons and the warnings. */
  values: RowValues;
  /** For messages. */
  place: string;
  origin: string;
}

/** DQX writes `_warnings` beside `_errors`, under whatever prefix it is given. */
export function warningsBeside(reasons: string): string | undefined {
  return /errors$/i.test(reasons) ? reasons.replace(/errors$/i, "warnings") : undefined;
}

export class RowReader {
  readonly skipped = new SkipTally();
  private readonly identifier: Identifier;
  private readonly cells = new Map<string, Reasons>();
  private readonly reasons = new Set<string>();
  private readonly instantOf = rememberingLast((time) => parseTime(time, "utc") ?? time);
  private readonly now = Date.now();

  constructor(
    private readonly columns: TableColumns,
    isSorted: boolean,
  ) {
    this.identifier = new Identifier(isSorted);
  }

  reasonsIn(cell: unknown, place: string): Reasons {
    const known = typeof cell === "string" && this.cells.get(cell);
    if (known) return known;
    try {
      const reasons = readReasons(cell);
      if (typeof cell === "string" && this.cells.size < CELLS_REMEMBERED) this.cells.set(cell, reasons);
      return reasons;
    } catch (error) {
      throw isSluiceError(error) ? invalid(place, `${this.columns.reasons} ${error.message}`) : error;
    }
  }

  /** Undefined for a row that was not withheld. `timeOf` is given the time that its reasons state. */
  read(record: TableRecord, timeOf: (stated: string | undefined) => number): TableRow | undefined {
    const { values, place, origin } = record;
    const found = this.reasonsIn(record.reasons, place);
    const { names, run, time } = found;
    if (names.length === 0) {
      this.skipped.add(
        record.hasWarnings
          ? "only warnings, so DQX also wrote the row to its output"
          : `nothing in ${this.columns.reasons}, so the row was not quarantined`,
      );
      return undefined;
    }
    const reasons = withoutValues(record.reasons, found, values);
    for (const reason of reasons) this.reasons.add(reason);
    if (this.reasons.size > LIMITS.tableReasons)
      throw invalid(
        "",
        `${this.columns.reasons} has over ${LIMITS.tableReasons} different reasons, so it may hold values, which must not be shown to everyone. Name a column with the rules' names`,
      );
    const keys = this.identifier.keysOf(
      values,
      `${run ?? ""}${time === undefined ? "" : this.instantOf(time)}`,
      this.columns.id,
      this.columns.time,
    );
    // What was taken out of them stays with the row, under the masks.
    if (reasons !== names) values[this.columns.reasons] = found.text;
    const at = timeOf(time);
    const isSound = at >= 0 && at <= this.now + LIMITS.futureMs;
    return { reasons, origin, values, keys, run: run && storable(run), at: isSound ? at : this.now };
  }
}

/** Gathers rows into pieces that one transaction can store. */
export class Pieces {
  private rows: TableRow[] = [];
  private size = 0;

  /** Gives a piece when one is full. */
  add(row: TableRow): TableRow[] | undefined {
    this.size += charactersIn(row);
    return this.rows.push(row) >= PIECE.rows || this.size >= PIECE.characters ? this.rest() : undefined;
  }

  rest(): TableRow[] {
    const { rows } = this;
    [this.rows, this.size] = [[], 0];
    return rows;
  }
}
