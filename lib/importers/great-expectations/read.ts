import { type Audit, batchOfAudits, describeAudits } from "@/lib/importers/audits/record";
import { refuseOneNameForMany, type Subject, subjectOf } from "@/lib/importers/audits/subject";
import { invalid, type JsonDocument } from "@/lib/importers/documents";
import { digest, LooseLabel } from "@/lib/importers/foreign-text";
import type { Format, ImportContext } from "@/lib/importers/format";
import { requireHints } from "@/lib/importers/hints";
import { parseOrExplain } from "@/lib/model/errors";
import type { ParsedInput } from "@/lib/model/report";
import { checksOf, unlistedPasses } from "./checks";
import { holdsResults, readPrintedCheckpoint, validationsIn } from "./find";
import { rowsSeen } from "./outcome";
import { Validation } from "./schema";

/** `source-asset`, and perhaps a partition. With other dashes it cannot be taken apart. */
const BATCH_ID = /^([^-]+)-([^-]+)(-(?:year|month|day|path)_.*)?$/;

function batchIdOf({ results }: Validation): string | undefined {
  return LooseLabel.parse(results[0]?.expectation_config.kwargs.batch_id);
}

function subjectIn(validation: Validation): Subject | undefined {
  const { batch_spec: spec, active_batch_definition: batch } = validation.meta ?? {};
  const [, idSource, idAsset] = BATCH_ID.exec(batchIdOf(validation) ?? "") ?? [];
  const source = batch?.datasource_name ?? idSource;
  if (spec?.table_name) return subjectOf([spec.schema_name, spec.table_name], source);
  const asset = batch?.data_asset_name ?? idAsset;
  return asset === "#ephemeral_pandas_asset" ? undefined : subjectOf([asset], source);
}

function timeIn({ meta }: Validation): number | undefined {
  return (
    meta?.run_id?.run_time ?? meta?.validation_time ?? meta?.run_time ?? meta?.batch_markers?.ge_load_time ?? undefined
  );
}

/** A whole table gives its size, and a partition the rows that it added. A query or a sample says neither. */
function volumeOf(validation: Validation): Pick<Audit, "total" | "written" | "dataVersion"> {
  const { batch_spec: spec, active_batch_definition: batch, batch_markers: markers } = validation.meta ?? {};
  if (spec?.query || spec?.sampling_method) return {};
  const rows = rowsSeen(validation.results);
  const partition = batch
    ? Object.entries(batch.batch_identifiers ?? {}).filter(([key]) => key !== "dataframe" && key !== "path")
    : (batchIdOf(validation)?.match(/-(year|month|day)_\d+/g) ?? []);
  if (partition.length === 0) return { total: rows, dataVersion: markers?.pandas_data_fingerprint };
  return { written: rows, dataVersion: digest(JSON.stringify([partition.sort(), rows])) };
}

function auditOf(validation: Validation, subject: Subject, at: number): Audit {
  const named = validation.suite_name ?? validation.meta?.expectation_suite_name;
  const suite = named === "default" ? undefined : named;
  const checks = [...checksOf(validation.results, suite), ...unlistedPasses(validation, suite)];
  const isWhole = suite !== undefined && checks.length > 0;
  return {
    subject,
    at,
    title: suite ? `suite ${suite}` : "validation",
    checks,
    trouble:
      checks.length === 0
        ? `The suite ${validation.success === false ? "could not run" : "has no expectations"}, so nothing was checked.`
        : undefined,
    wholeLists: new Map(isWhole ? [["", checks.map(({ name }) => name)]] : []),
    ...volumeOf(validation),
  };
}

function readValidations(documents: JsonDocument[], { hints }: ImportContext): ParsedInput {
  const validations = documents
    .flatMap(validationsIn)
    .map(({ value, place }) => parseOrExplain(Validation, value, place));
  if (validations.length === 0)
    throw invalid("", "this checkpoint ran no validations, so it says nothing of any dataset");
  const named = new Set(
    validations.flatMap((each) => subjectIn(each)?.name ?? (each.meta ? [] : (batchIdOf(each) ?? []))),
  );
  if (hints.dataset && named.size > 1) throw refuseOneNameForMany([...named]);
  const given = requireHints(hints, {
    ...(validations.some((each) => !subjectIn(each)) && { dataset: "it names no dataset" }),
    ...(validations.some((each) => timeIn(each) === undefined) && { at: "it has no time" }),
  } as Record<"dataset" | "at", string>);
  const audits = validations.map((each) =>
    auditOf(each, (!hints.dataset && subjectIn(each)) || { name: given.dataset }, timeIn(each) ?? given.at),
  );
  const notes = describeAudits(audits);
  if (validations.some(({ meta }) => !meta)) {
    notes.push("This form has no suite name or severities. Save to_json_dict() of each validation to keep them.");
  } else if (hints.at !== undefined && validations.every((each) => timeIn(each) !== undefined)) {
    notes.push("It has its own time, so --at was not used.");
  }
  return { format: "Great Expectations", unit: "validations", batches: [batchOfAudits(audits)], skipped: [], notes };
}

export const greatExpectations: Format = {
  hints: ["dataset", "at"],
  recognises: holdsResults,
  readText: readPrintedCheckpoint,
  pythonMark: /"expectation_(type|config)"/,
  read: readValidations,
};
