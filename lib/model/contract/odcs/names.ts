// Tables and properties have a name, and may have another in the data.
import type { Entry } from "./entry";

const DESCRIPTIVE = ["id", "name", "description", "tags", "customProperties", "authoritativeDefinitions"];
const ELEMENT = [
  ...DESCRIPTIVE,
  "businessName",
  "physicalName",
  "physicalType",
  "logicalType",
  "properties",
  "quality",
  "relationships",
];

export const KEYS = {
  contract: [
    ...DESCRIPTIVE,
    "apiVersion",
    "kind",
    "version",
    "status",
    "tenant",
    "domain",
    "dataProduct",
    "servers",
    "schema",
    "support",
    "price",
    "team",
    "roles",
    "slaDefaultElement",
    "slaProperties",
    "contractCreatedTs",
  ],
  table: [...ELEMENT, "dataGranularityDescription"],
  property: [
    ...ELEMENT,
    "primaryKey",
    "primaryKeyPosition",
    "logicalTypeOptions",
    "required",
    "unique",
    "partitioned",
    "partitionKeyPosition",
    "classification",
    "encryptedName",
    "transformSourceObjects",
    "transformLogic",
    "transformDescription",
    "examples",
    "criticalDataElement",
    "items",
  ],
  rule: [
    ...DESCRIPTIVE,
    "type",
    "metric",
    "rule",
    "arguments",
    "validValues",
    "query",
    "unit",
    "dimension",
    "severity",
    "method",
    "businessImpact",
    "schedule",
    "scheduler",
  ],
  sla: [...DESCRIPTIVE, "property", "value", "valueExt", "unit", "element", "driver", "schedule", "scheduler"],
};

export function physicalNameOf(element: Entry): string {
  return element.get("physicalName").text()?.trim() || element.get("name").text()?.trim() || "";
}

export function namesOf(element: Entry): string[] {
  return [...new Set([element.get("name").text()?.trim(), physicalNameOf(element)])].flatMap((name) => name || []);
}

type Finder = (name: string) => Entry | undefined;

/** Finds the element that has a name, a physical name or an id, in that order. */
export function finderOf(elements: Entry[]): Finder {
  const named = ["name", "physicalName", "id"].flatMap((key) =>
    elements.map((each): [string, Entry] => [each.get(key).word(), each]),
  );
  const index = new Map(named.reverse());
  return (name) => index.get(name.trim().toLowerCase());
}

/** Each rule of a wide table would otherwise search all of its columns. */
function finderUnder(key: string): (parent: Entry, name: string) => Entry | undefined {
  const finders = new WeakMap<Entry, Finder>();
  return (parent, name) => {
    const find = finders.get(parent) ?? finderOf(parent.get(key).items());
    finders.set(parent, find);
    return find(name);
  };
}

export const findTable = finderUnder("schema");
export const findProperty = finderUnder("properties");

/** The column in the data for a property's name. A name that no property has stays as it is. */
export function columnNamed(table: Entry, name: string): string {
  const property = findProperty(table, name);
  return property ? physicalNameOf(property) : name;
}

/** From `orders.id` or `schema/orders/properties/id`. A bare name has no table. */
export function splitReference(reference: string): { table?: string; column: string } {
  const [, table, column] =
    /^\/?schema\/([^/]+)\/properties\/([^/]+)$/.exec(reference) ?? /^(.+)\.([^.]+)$/.exec(reference) ?? [];
  return { table, column: column ?? reference };
}
