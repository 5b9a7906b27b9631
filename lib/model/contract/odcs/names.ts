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

/** The element that has a name, a physical name or an id, in that order. */
export function findNamed(elements: Entry[], name: string): Entry | undefined {
  const wanted = name.trim().toLowerCase();
  return ["name", "physicalName", "id"].flatMap((key) => elements.filter((each) => each.get(key).word() === wanted))[0];
}

/** The column in the data for a property's name. A name that no property has stays as it is. */
export function columnNamed(table: Entry, name: string): string {
  const property = findNamed(table.get("properties").items(), name);
  return property ? physicalNameOf(property) : name;
}

/** From `orders.id` or `schema/orders/properties/id`. A bare name has no table. */
export function splitReference(reference: string): { table?: string; column: string } {
  const [, table, column] =
    /^\/?schema\/([^/]+)\/properties\/([^/]+)$/.exec(reference) ?? /^(.+)\.([^.]+)$/.exec(reference) ?? [];
  return { table, column: column ?? reference };
}
