"""The job that every peer is given, as job.ts and tables.ts define it."""

import json
import sys
from typing import Literal, TypedDict


class Check(TypedDict, total=False):
    name: str
    column: str
    test: Literal["required", "unique", "allowed", "range", "length", "pattern", "notBefore"]
    allowed: list[str]
    min: int
    max: int
    pattern: str
    other: str


class Job(TypedDict):
    file: str
    format: Literal["csv", "parquet"]
    work: Literal["count", "write"]
    types: dict[str, str]
    checks: list[Check]
    out: str
    open: dict[str, str]
    route: str
    url: str


with open(sys.argv[1], encoding="utf-8") as file:
    JOB: Job = json.load(file)
SET_UP: str = sys.argv[2]
