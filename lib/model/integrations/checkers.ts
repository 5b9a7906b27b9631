import type { Integration } from "./integration";
import { curl, pythonSend } from "./sending";

export const DBT: Integration = {
  id: "dbt",
  name: "dbt",
  gives: "Builds, tests and source freshness, with owners, lineage and exposures.",
  doc: "importing.md#dbt",
  recipes: [
    {
      id: "dbt",
      title: "In place of `dbt build`",
      language: "sh",
      tested: "Tested with dbt Core on DuckDB.",
      lines: (url) => `mkdir -p target; touch target/started
code=0; dbt build "$@" || code=$?
for file in manifest.json run_results.json sources.json; do
  [ target/$file -nt target/started ] || continue
  ${curl(url, "imports?name=$file", "--data-binary @target/$file", "  ")}
done
exit $code`,
    },
  ],
  notes: [
    "The same lines serve `dbt test`, `dbt run`, `dbt retry` and `dbt source freshness`, which `dbt build` does not include.",
    "Give each target a token with an environment of its own, so that a developer's failures do not count in production.",
    "A project that does not parse writes no results. Its checks keep their last status until they are overdue.",
  ],
};

export const GREAT_EXPECTATIONS: Integration = {
  id: "great-expectations",
  name: "Great Expectations",
  gives: "Each expectation as a check, with its counts and severity, and the table's size.",
  doc: "importing-gx-soda.md",
  recipes: [
    {
      id: "gx",
      title: "1.x, in place of `checkpoint.run()`",
      language: "python",
      tested: "Tested with Great Expectations 1.25.",
      lines: (url) => `${pythonSend(url, ["datetime", "json"])}
try:
    result = checkpoint.run()
except Exception:  # Such as a database that is down: say which suites did not run.
    send(json.dumps([{"success": False, "results": [], "suite_name": v.suite.name, "meta": {
        "batch_spec": v.asset.dict(include={"table_name", "schema_name"}),
        "active_batch_definition": {"datasource_name": v.data_source.name, "data_asset_name": v.asset.name},
    }} for v in checkpoint.validation_definitions]), at=datetime.datetime.now().astimezone().isoformat())
    raise
send(json.dumps([each.to_json_dict() for each in result.run_results.values()]))`,
    },
  ],
  notes: [
    "With 0.18, keep `send` and call `send(json.dumps(checkpoint.run().to_json_dict()))`.",
    'For a data frame with no asset of its own, name the table: `send(..., dataset="sales.orders")`.',
  ],
};

export const SODA: Integration = {
  id: "soda",
  name: "Soda",
  gives: "Scans and contract verifications, with failed rows counted and the table's size.",
  doc: "importing-gx-soda.md",
  recipes: [
    {
      id: "soda-3",
      title: "Soda Core 3, in place of `soda scan`",
      language: "sh",
      tested: "Tested with Soda Core 3.5 on DuckDB.",
      lines: (url) => `rm -f scan.json
code=0; soda scan -d shop -c configuration.yml -s nightly -srf scan.json checks.yml || code=$?
${curl(url, "imports?name=scan.json", "--data-binary @scan.json")}
exit $code`,
    },
    {
      id: "soda-4",
      title: "Soda Core 4, in place of `soda contract verify`",
      language: "python",
      tested: "Tested with Soda Core 4.28 on DuckDB.",
      lines: (url) => `from soda_core.cli.exit_codes import session_result_to_exit_code
from soda_core.common.soda_cloud import _build_check_collection_results_json_dict as as_json
from soda_core.contracts import verify_contract_locally
${pythonSend(url, ["json", "sys"])}
result = verify_contract_locally(
    data_source_file_path="data_source.yml", contract_file_path="contract.yml")
send(json.dumps(as_json(result.results)))
sys.exit(session_result_to_exit_code(result))`,
    },
  ],
  notes: [
    "Give each Soda 3 scan a lasting name with `-s`. A check that you edit or remove then retires, and a scan that cannot connect counts for the tables that it last checked.",
    "Soda 4 has no results file, so these lines send what it builds for Soda Cloud. That function is private to Soda: pin your version.",
  ],
};
