// An ODCS contract as a Sluice one. It promises things of a table as it stands, so it is an audit in which any broken
// promise fails.
import { compareNaturally } from "@/lib/model/collections";
import type { Fault } from "@/lib/model/contract/faults";
import type { ParsedContract, ParseOptions } from "@/lib/model/contract/parse";
import { rulesOf } from "@/lib/model/contract/rules";
import type { Contract, ContractInput } from "@/lib/model/contract/schema";
import { validateContract } from "@/lib/model/contract/validate";
import { TimeZone } from "@/lib/model/contract/values";
import type { YamlFile } from "@/lib/model/contract/yaml";
import { SluiceError } from "@/lib/model/errors";
import { columnOf } from "./columns";
import { Entry } from "./entry";
import { KEYS, namesOf, physicalNameOf } from "./names";
import { type ExpectationInput, expectationsOf } from "./quality";
import type { Scope } from "./query";
import { referenceOf } from "./relationships";
import { freshnessOf } from "./service-levels";
import { chooseTable, datasetOf, sourceOf } from "./tables";

export function isOdcs(value: unknown): boolean {
  const root = new Entry(value);
  return root.get("kind").value === "DataContract" || (root.get("apiVersion").isSet && !root.get("dataset").isSet);
}

/** 3.0 has only the members, and 3.1 a team with a name. */
function ownerOf(team: Entry): string | undefined {
  const members = (team.isMap ? team.get("members") : team).items().filter((member) => !member.get("dateOut").isSet);
  const owner = members.find((member) => member.get("role").word().includes("owner")) ?? members[0];
  return team.get("name").prose() ?? owner?.get("username").prose() ?? owner?.get("name").prose();
}

function keyOf(properties: Entry[]): string[] | undefined {
  const positionOf = (property: Entry): number => Number(property.get("primaryKeyPosition").text()) || 0;
  const key = properties.filter((property) => property.get("primaryKey").flag());
  return key.length > 0 ? key.toSorted((a, b) => positionOf(a) - positionOf(b)).map(physicalNameOf) : undefined;
}

function timezoneOf(properties: Entry[]): string | undefined {
  const zones = properties
    .map((property) => property.get("logicalTypeOptions").get("defaultTimezone"))
    .filter((zone) => zone.isSet && zone.accept(TimeZone, zone.value));
  const first = zones[0]?.text();
  for (const zone of zones) if (zone.text() !== first) zone.skip(`all times without an offset are read in ${first}`);
  return first;
}

function withDistinctNames(expectations: ExpectationInput[], taken: Set<string>): ExpectationInput[] {
  const counts = new Map<string, number>();
  return expectations.map((expectation) => {
    let [name, count] = [expectation.name, counts.get(expectation.name) ?? 1];
    while (taken.has(name)) name = `${expectation.name}_${++count}`;
    taken.add(name);
    counts.set(expectation.name, count);
    return { ...expectation, name };
  });
}

function expectationsUnder(element: Entry, scope: Scope): ExpectationInput[] {
  return [
    ...element
      .get("quality")
      .items()
      .flatMap((rule) => expectationsOf(rule, scope)),
    ...element
      .get("relationships")
      .items()
      .flatMap((relationship) => referenceOf(relationship, scope)),
  ];
}

function named(list: Entry, noun: string): Entry[] {
  return list.items().filter((element) => physicalNameOf(element) || element.skip(`a ${noun} has no name`));
}

function convertTable(root: Entry, table: Entry, validate: (input: ContractInput) => Contract): Contract {
  table.skipUnknownKeys(KEYS.table);
  const seen = new Set<string>();
  const properties = named(table.get("properties"), "property").filter((property) => {
    const name = physicalNameOf(property);
    return seen.size < seen.add(name).size || property.skip(`${name} is described twice, and the first is used`);
  });
  const datesHaveTimes = /^v?3\.0/.test(root.get("apiVersion").word());
  const base: ContractInput = {
    dataset: datasetOf(root, table),
    owner: ownerOf(root.get("team")),
    description: table.get("description").prose() ?? root.get("description").get("purpose").prose(),
    source: sourceOf(root, table),
    mode: "audit",
    tableNames: namesOf(table),
    timezone: timezoneOf(properties),
    key: keyOf(properties),
    columns: Object.fromEntries(properties.map((each) => [physicalNameOf(each), columnOf(each, datesHaveTimes)])),
    schema: { retyped: "fail" },
    freshness: freshnessOf(root, table),
  };
  const expectations = [
    ...properties.flatMap((property) => expectationsUnder(property, { root, table, column: physicalNameOf(property) })),
    ...expectationsUnder(table, { root, table }),
  ];
  const taken = new Set(rulesOf(validate(base)).map(({ name }) => name));
  return validate({ ...base, expectations: withDistinctNames(expectations, taken) });
}

export function fromOdcs({ value, locate }: YamlFile, options: ParseOptions): ParsedContract {
  const root = new Entry(value);
  const refuse = (fault: Fault): SluiceError => new SluiceError("invalid", locate(fault));
  const [kind, version] = [root.get("kind"), root.get("apiVersion")];
  if (kind.isSet && kind.value !== "DataContract")
    throw refuse({ path: kind.path, message: `this is a ${kind.text()}, not a DataContract` });
  if (!/^v?3\.[01](\.\d+)?$/.test(version.word()))
    version.skip(`apiVersion is ${version.text() ?? "missing"}, not 3.0 or 3.1. The file is read as 3.1`);
  root.skipUnknownKeys(KEYS.contract);

  const tables = named(root.get("schema"), "table");
  if (tables.length === 0) root.get("schema").skip("the contract describes no table, so no column is checked");
  const standIn = new Entry(
    { name: options.table ?? root.get("name").prose() ?? root.get("id").prose() },
    root.unenforced,
  );
  const table = tables.length === 0 ? standIn : chooseTable(tables, options.table, options.input);
  if (typeof table === "string") throw refuse({ path: ["schema"], message: table });
  for (const other of tables)
    if (other !== table) other.skip(`the table ${namesOf(other)[0]} is checked on its own, with --table`);

  const contract = convertTable(root, table, (input) => {
    const result = validateContract(input);
    if ("dataset" in result) return result;
    throw refuse({ path: table.path, message: result.message });
  });
  const unenforced = [...new Set(root.unenforced.map(locate))].sort(compareNaturally);
  return { contract, unenforced, table: tables.length > 1 ? namesOf(table)[0] : undefined };
}
