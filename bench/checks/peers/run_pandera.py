"""Pandera on Polars.

Tried and slower: a LazyFrame, which reads the file again for each check; the Narwhals back end; and leaving the CSV
reader to parse timestamps. `unique=True` is as quick as the check used here, but flags NULLs and a key's first row too.
"""

import json

import pandera.polars as pa
import polars as pl
from job import JOB, Check
from pandera.constants import CHECK_OUTPUT_KEY
from pandera.errors import SchemaErrors

TYPES = {"integer": pl.Int32, "bigint": pl.Int64, "double": pl.Float64, "text": pl.String, "timestamp": pl.Datetime}
SCHEMA = {name: TYPES[declared] for name, declared in JOB["types"].items()}


def read() -> pl.DataFrame:
    if JOB["format"] == "parquet":
        return pl.read_parquet(JOB["file"])
    times = [name for name, declared in JOB["types"].items() if declared == "timestamp"]
    rows = pl.scan_csv(JOB["file"], schema=SCHEMA | dict.fromkeys(times, pl.String))
    return rows.with_columns(pl.col(times).str.to_datetime("%Y-%m-%d %H:%M:%S", cache=False)).collect()


def custom(passes: pl.Expr, name: str) -> pa.Check:
    return pa.Check(lambda data: data.lazyframe.select(passes), error=name)


def pandera_check(check: Check) -> pa.Check:
    name, column = check["name"], pl.col(check["column"])
    match check["test"]:
        case "unique":
            return custom(column.is_first_distinct() | column.is_null(), name)
        case "allowed":
            return pa.Check.isin(check["allowed"], error=name)
        case "range":
            return pa.Check.in_range(check["min"], check["max"], error=name)
        case "length":
            return pa.Check.str_length(check["min"], check["max"], error=name)
        case "pattern":
            return pa.Check.str_matches(check["pattern"], error=name)
        case _:
            return custom(column >= pl.col(check["other"]), name)


def pandera_column(name: str) -> pa.Column:
    own = [check for check in JOB["checks"] if check["column"] == name]
    checks = [pandera_check(check) for check in own if check["test"] != "required"]
    return pa.Column(SCHEMA[name], checks, nullable=len(checks) == len(own))


def validate(frame: pl.DataFrame) -> dict[str, pl.Series]:
    """Gives, for each check that was broken, which rows passed it."""
    has_rows = pa.Check(lambda _: frame.height > 0)
    try:
        pa.DataFrameSchema({name: pandera_column(name) for name in SCHEMA}, has_rows).validate(frame, lazy=True)
    except SchemaErrors as errors:
        return {
            f"{error.schema.name}_required" if error.check == "not_nullable" else error.check.error: (
                error.check_output[CHECK_OUTPUT_KEY]
            )
            for error in errors.schema_errors
        }
    return {}


def route(frame: pl.DataFrame, passed: pl.DataFrame) -> None:
    accepted = passed.select(pl.all_horizontal(pl.all().fill_null(True))).to_series()
    names = pl.concat_list(pl.when(~pl.col(name)).then(pl.lit(name)) for name in passed.columns)
    reasons = passed.filter(~accepted).select(reasons=names.list.drop_nulls())
    # Snappy is what the other tools write, and quicker than Polars's default.
    frame.lazy().filter(accepted).sink_parquet(f"{JOB['out']}/accepted.parquet", compression="snappy")
    frame.filter(~accepted).hstack(reasons).write_parquet(f"{JOB['out']}/quarantined.parquet", compression="snappy")


frame = read()
passed = validate(frame)
if JOB["work"] == "write":
    route(frame, pl.DataFrame(passed))
counts = {check["name"]: 0 for check in JOB["checks"]} | {name: (~rows).sum() for name, rows in passed.items()}
print(json.dumps({**counts, "row_count": frame.height}))
