"""Prints reladiff's counts. Its command line spends most of its time printing rows, so this calls its API."""

import json
import logging
import sys

from reladiff import Algorithm, connect, connect_to_table, diff_tables

logging.disable(logging.WARNING)
job = json.loads(sys.argv[1])
threads: int = job["threads"]
# A join needs both tables on one connection.
databases = {url: connect(url, thread_count=threads) for url in {side["url"] for side in job["sides"]}}
a, b = (connect_to_table(databases[side["url"]], side["table"], "id") for side in job["sides"])
stats = diff_tables(
    a,
    b,
    extra_columns=tuple(job["columns"]),
    algorithm=Algorithm(job["algorithm"]),
    max_threadpool_size=threads,
    bisection_factor=job["factor"],
    bisection_threshold=job["threshold"],
    validate_unique_key=False,
    skip_sort_results=True,
).get_stats_dict()
print(json.dumps({"onlyA": stats["exclusive_A"], "onlyB": stats["exclusive_B"], "changed": stats["updated"]}))
