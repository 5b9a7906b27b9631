// The ways in which results are saved, each brought to the shape of one validation.
import {
  invalid,
  isObject,
  type JsonDocument,
  type JsonObject,
  type Located,
  readDocument,
  within,
} from "@/lib/importers/documents";

const IDENTIFIER = "ValidationResultIdentifier::";

function isOneExpectation(value: JsonObject): boolean {
  return "expectation_config" in value || ("expectation_type" in value && "kwargs" in value);
}

function isByIdentifier(value: JsonObject): boolean {
  return Object.keys(value)[0]?.startsWith(IDENTIFIER) ?? false;
}

export function holdsResults(value: JsonObject): boolean {
  if ("validation_result" in value || isByIdentifier(value)) return true;
  const lists = ["run_results", "validation_results", "results", "expectations"];
  return "success" in value && (isOneExpectation(value) || lists.some((list) => typeof value[list] === "object"));
}

export function validationsIn({ value, place }: Located): Located[] {
  const inside = (items: unknown, label: string): Located[] =>
    Object.values(items ?? {}).flatMap((item, index) =>
      validationsIn({ value: item, place: within(place, `${label} ${index + 1}`) }),
    );
  if (Array.isArray(value)) {
    const isOneList = isObject(value[0]) && isOneExpectation(value[0]);
    return isOneList ? [{ value: { results: value }, place }] : inside(value, "record");
  }
  if (!isObject(value) || !holdsResults(value)) throw invalid(place, "this is not a Great Expectations result");
  if (isOneExpectation(value)) return [{ value: { results: [value] }, place }];
  if ("results" in value) return [{ value, place }];
  if ("expectations" in value) return [{ value: { results: value.expectations }, place }];
  if ("validation_result" in value) return validationsIn({ value: value.validation_result, place });
  return inside(isByIdentifier(value) ? value : (value.run_results ?? value.validation_results), "validation");
}

const PRINTED_VALIDATION = /ValidationResultIdentifier::[^\n]*?: (\{\r?\n[\s\S]*?\n\})/g;

/** A 1.x checkpoint's result has no JSON form but `describe()`. Printed, it holds each validation as indented JSON. */
export function readPrintedCheckpoint(text: string): JsonDocument[] | undefined {
  if (!/^\s*run_id=\{/.test(text)) return undefined;
  if (!/ success=(True|False)\s*$/.test(text))
    throw invalid("", "this checkpoint's result ends too early. Was it cut off?");
  return Array.from(text.matchAll(PRINTED_VALIDATION), ([, json = ""], index) => ({
    ...readDocument(json),
    place: `validation ${index + 1}`,
  }));
}
