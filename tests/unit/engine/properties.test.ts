// Random inputs against a plain model of the row rules.
import fc from "fast-check";
import { expect, test } from "vitest";
import { FORMATS, ledger, loadTable, loadText, newSite } from "../../support/engine";

const SEED = 20_270_102;
const action = fc.constantFrom("warn", "drop", "quarantine");
const actions = fc.record({ positive: action, one_note: action });
const row = fc.tuple(
  fc.constantFrom(null, "-65", "-1", "0", "1", "2", "63", "64", "9007199254740992", "9007199254740993"),
  fc.constantFrom(null, "-3", "0", "9", "10", "1.5", "x"),
  fc.constantFrom(null, "a", "A", "b,c", 'd"e', "f\ng", "f\n\ng", "é"),
);

function contractWith({ positive, one_note }) {
  return {
    key: "id",
    columns: { id: { type: "bigint" }, amount: { type: "integer" }, note: { type: "text" } },
    expectations: [
      { name: "positive", condition: "amount > 0", action: positive },
      { name: "one_note", unique: "note", where: "amount IS NOT NULL", action: one_note },
    ],
  };
}

/** A record is a row, or the text of a malformed line. */
function model(records, actions) {
  const [ids, notes] = [new Set(), new Set()];
  const repeats = (seen, value) => value !== null && seen.size === seen.add(value).size;
  const [accepted, quarantined] = [[], []];
  let dropped = 0;
  for (const [index, record] of records.entries()) {
    if (typeof record === "string") {
      quarantined.push([index + 1, ["well_formed"], { _line: record }]);
      continue;
    }
    const [id, amount, note] = record;
    const fits = /^-?\d+$/.test(amount);
    const reasons = Object.entries({
      id_required: id === null,
      amount_type: amount !== null && !fits,
      unique_key: repeats(ids, id),
      positive: !(fits && Number(amount) > 0),
      one_note: fits && repeats(notes, note),
    }).flatMap(([name, isBroken]) => (isBroken ? name : []));
    const taken = reasons.map((name) => actions[name] ?? "quarantine");
    if (taken.includes("quarantine")) quarantined.push([index + 1, reasons, { id, amount, note }]);
    else if (taken.includes("drop")) dropped++;
    else accepted.push(record);
  }
  return { rows: ledger(records.length, accepted.length, dropped, quarantined.length), accepted, quarantined };
}

function observed({ rows, accepted, quarantine }) {
  const quarantined = quarantine.map(({ origin, reasons, values }) => [Number(origin.split(":")[1]), reasons, values]);
  return { rows, accepted, quarantined };
}

const filledRow = row.filter((cells) => cells.some((cell) => cell !== null));

test("every format partitions the same rows in the same way", async () => {
  const property = fc.asyncProperty(
    fc.array(filledRow, { maxLength: 30, size: "max" }),
    actions,
    async (rows, actions) => {
      for (const format of FORMATS) {
        const result = await loadTable(
          format,
          { types: { id: "bigint", amount: "text", note: "text" }, rows },
          contractWith(actions),
        );
        expect(observed(result), format).toEqual(model(rows, actions));
      }
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 5 });
});

const quoted = (cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : (cell ?? ""));
const WRITERS = {
  csv: {
    heads: [["id,amount,note"], ["Orders", "", "id,amount,note"]],
    blanks: ["", " ", ",,", ",", '"","",""'],
    malformed: ["1", "1,2", "1,2,3,4", '1,"2"x,3', '1,2,"a\nb",4'],
    line: (cells) => cells.map(quoted).join(),
  },
  jsonl: {
    heads: [[]],
    blanks: ["", " \t"],
    malformed: ["{oops", '{"id":1', "7", '"text"', "null"],
    line: ([id, amount, note]) => `{"id":${id},"amount":${JSON.stringify(amount)},"note":${JSON.stringify(note)}}`,
  },
};

test.each(Object.keys(WRITERS))(
  "in %s, malformed lines are numbered as records and blank ones are not",
  async (format) => {
    const { heads, blanks, malformed, line } = WRITERS[format];
    const entry = fc.oneof(
      { arbitrary: filledRow, weight: 3 },
      fc.constantFrom(...blanks),
      fc.constantFrom(...malformed),
    );
    const layout = fc.record({
      head: fc.constantFrom(...heads),
      ending: fc.constantFrom("\n", "\r\n"),
      endsLastLine: fc.boolean(),
    });
    const entries = fc.array(entry, { maxLength: 25, size: "max" });
    const property = fc.asyncProperty(
      entries,
      actions,
      layout,
      async (entries, actions, { head, ending, endsLastLine }) => {
        const lines = [...head, ...entries.map((entry) => (typeof entry === "string" ? entry : line(entry)))];
        const result = await loadText(
          lines.join(ending) + (endsLastLine ? ending : ""),
          contractWith(actions),
          `data.${format}`,
        );
        const records = entries.filter((entry) => !blanks.includes(entry));
        expect(observed(result)).toEqual(model(records, actions));
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: Number(process.env.RUNS ?? 20) });
  },
);

test("record numbers hold in a file that several threads read", async () => {
  const lines = Array.from({ length: 300_000 }, (_, index) => `${index},${"x".repeat(100)}`);
  for (const [index, line] of [
    [10, ""],
    [150_000, "short"],
    [200_000, ""],
    [299_000, "5,again"],
    [299_990, "a,b,c"],
  ])
    lines[index] = line;
  const site = newSite({ "data.csv": `id,note\n${lines.join("\n")}\n` });
  // Lists as long as these could be run as joins, which keep no order.
  const words = ["NA", "N/A", "null", "none", "nil", "-"];
  const contract = {
    source: { path: "data.csv", nulls: words },
    key: "id",
    columns: { note: { allowed: [...words, "x".repeat(100)] } },
  };
  const counted = await site.check(contract, { dryRun: true, newRowsFile: undefined });
  expect(counted.origins.get("note_allowed")).toBe("data.csv:298999");
  const { quarantine, rows } = await site.check(contract);
  expect(rows).toEqual(ledger(299_998, 299_995, 0, 3));
  expect(quarantine.map(({ origin }) => origin)).toEqual(["data.csv:150000", "data.csv:298999", "data.csv:299989"]);
});
