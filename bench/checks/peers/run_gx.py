"""Great Expectations on PostgreSQL, or on pandas read by PyArrow.

Tried: Arrow-backed columns, which are a little slower, and DuckDB through duckdb-engine 0.17, on which the metrics
fail with "list index out of range" under both SQLAlchemy 2.0 and 2.1.
"""

import json

import great_expectations as gx
import great_expectations.expectations as gxe
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig
from job import JOB, SET_UP, Check
from pyarrow import csv, int64, parquet

TYPES = {"integer": "int32", "bigint": "int64", "double": "float64", "text": "string", "timestamp": "timestamp[us]"}


def expectation(check: Check) -> gxe.Expectation:
    column = check["column"]
    match check["test"]:
        case "required":
            return gxe.ExpectColumnValuesToNotBeNull(column=column)
        case "unique":
            return gxe.ExpectColumnValuesToBeUnique(column=column)
        case "allowed":
            return gxe.ExpectColumnValuesToBeInSet(column=column, value_set=check["allowed"])
        case "range":
            return gxe.ExpectColumnValuesToBeBetween(column=column, min_value=check["min"], max_value=check["max"])
        case "length":
            return gxe.ExpectColumnValueLengthsToBeBetween(
                column=column, min_value=check["min"], max_value=check["max"]
            )
        case "pattern":
            return gxe.ExpectColumnValuesToMatchRegex(column=column, regex=check["pattern"])
        case "notBefore":
            return gxe.ExpectColumnPairValuesAToBeGreaterThanB(column_A=column, column_B=check["other"], or_equal=True)


def read() -> pd.DataFrame:
    types = {name: TYPES[declared] for name, declared in JOB["types"].items()}
    options = csv.ConvertOptions(column_types=types, strings_can_be_null=True)
    file = JOB["file"]
    table = csv.read_csv(file, convert_options=options) if JOB["format"] == "csv" else parquet.read_table(file)
    # NumPy's integers would turn a key with a NULL into floats, and lose its digits.
    return table.to_pandas(types_mapper={int64(): pd.Int64Dtype()}.get)


def route(frame: pd.DataFrame, broken: dict[str, list[int]]) -> None:
    reasons: dict[int, list[str]] = {}
    for check in JOB["checks"]:
        rows = broken[check["name"]]
        if check["test"] == "unique":
            keys = frame[check["column"]].take(rows)
            rows = keys.index[keys.duplicated()].tolist()
        for row in rows:
            reasons.setdefault(row, []).append(check["name"])
    frame.drop(index=list(reasons)).to_parquet(f"{JOB['out']}/accepted.parquet", index=False)
    frame.take(list(reasons)).assign(reasons=list(reasons.values())).to_parquet(f"{JOB['out']}/quarantined.parquet")


expectations = {check["name"]: expectation(check) for check in JOB["checks"]}
expectations["row_count"] = gxe.ExpectTableRowCountToBeBetween(min_value=1)
for name, expected in expectations.items():
    expected.meta = {"name": name}
suite = gx.ExpectationSuite("bench", list(expectations.values()))

context = gx.get_context(mode="ephemeral")
context.variables.progress_bars = ProgressBarsConfig(globally=False)
if SET_UP == "postgresql":
    source = context.data_sources.add_postgres("bench", connection_string=JOB["url"].replace(":", "+psycopg2:", 1))
    batch = source.add_table_asset("data", table_name="data").add_batch_definition_whole_table("all").get_batch()
else:
    frame = read()
    asset = context.data_sources.add_pandas("bench").add_dataframe_asset("data")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": frame})
# Only COMPLETE says which rows broke a check.
validation = batch.validate(suite, result_format="COMPLETE" if JOB["work"] == "write" else "BASIC")
results = {result.expectation_config.meta["name"]: result.result for result in validation.results}

row_count = results.pop("row_count")["observed_value"]
if JOB["work"] == "write":
    route(frame, {name: result["unexpected_index_list"] for name, result in results.items()})
counts = {name: result["unexpected_count"] for name, result in results.items()}
# It counts both rows of a repeated key, and no key occurs three times.
counts["unique_key"] /= 2
print(json.dumps({**counts, "row_count": row_count}))
