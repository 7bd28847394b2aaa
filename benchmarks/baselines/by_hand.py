"""What someone who knows the quickest tools would write in place of asking."""

import json
import sys

import polars as pl

path = sys.argv[1]
orders = pl.read_csv(path) if path.endswith(".csv") else pl.read_excel(path, engine="calamine")
print(json.dumps(dict(orders.group_by("Region").agg(pl.col("Revenue").sum()).rows())))
