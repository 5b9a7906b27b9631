"""Soda Core on PostgreSQL, or on DuckDB over a view of the file or a table that is loaded once."""

import json
from urllib.parse import urlparse

from job import JOB, SET_UP, Check
from soda_core.common.yaml import ContractYamlSource, DataSourceYamlSource
from soda_core.contracts.contract_verification import ContractVerificationSession


def soda_check(check: Check) -> dict[str, object]:
    named = {"name": check["name"]}
    match check["test"]:
        case "required":
            return {"missing": named}
        case "unique":
            return {"duplicate": named}
        case "allowed":
            return {"invalid": {**named, "valid_values": check["allowed"]}}
        case "range":
            return {"invalid": {**named, "valid_min": check["min"], "valid_max": check["max"]}}
        case "length":
            return {"invalid": {**named, "valid_min_length": check["min"], "valid_max_length": check["max"]}}
        case "pattern":
            return {"invalid": {**named, "valid_format": {**named, "regex": check["pattern"]}}}
        case "notBefore":
            return {"failed_rows": {**named, "expression": f"{check['column']} < {check['other']}"}}


by_column: dict[str, list[dict[str, object]]] = {name: [] for name in JOB["types"]}
on_dataset: list[dict[str, object]] = [{"row_count": {"name": "row_count"}}]
for check in JOB["checks"]:
    (on_dataset if check["test"] == "notBefore" else by_column[check["column"]]).append(soda_check(check))
contract = {
    "dataset": "bench/postgres/public/data" if SET_UP == "postgresql" else "bench/main/data",
    "columns": [{"name": name, "checks": checks} for name, checks in by_column.items() if checks],
    "checks": on_dataset,
}

if SET_UP == "postgresql":
    url = urlparse(JOB["url"])
    login = {"host": url.hostname, "port": url.port, "user": url.username, "password": url.password}
    described = {"type": "postgres", "name": "bench", "connection": {**login, "database": "postgres"}}
    source = {"data_source_yaml_sources": [DataSourceYamlSource.from_str(json.dumps(described))]}
else:
    import duckdb
    from soda_duckdb import DuckDBDataSource

    connection = duckdb.connect()
    connection.execute(JOB["open"][SET_UP])
    source = {"data_source_impls": [DuckDBDataSource.from_existing_cursor(connection, "bench")]}
session = ContractVerificationSession.execute(
    contract_yaml_sources=[ContractYamlSource.from_str(json.dumps(contract))], **source
)
if session.has_errors:
    raise RuntimeError(session.get_errors_str())
# Soda counts rows and cannot route them.
if JOB["work"] == "write":
    connection.execute(JOB["route"])
results = session.contract_verification_results[0].check_results
print(json.dumps({result.check.name: result.threshold_value for result in results}))
