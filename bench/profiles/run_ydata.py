"""ydata-profiling at its quickest: minimal mode, and the figures without a rendered report."""

import json
import sys

import pandas
from ydata_profiling import ProfileReport

path = sys.argv[1]
frame = pandas.read_parquet(path) if path.endswith(".parquet") else pandas.read_csv(path, engine="pyarrow")
variables = ProfileReport(frame, minimal=True, progress_bar=False).get_description().variables
print(json.dumps({name: int(variable["n_missing"]) for name, variable in variables.items()}))
