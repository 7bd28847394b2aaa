"""What someone would write in place of asking."""

import sys

import pandas as pd

print(pd.read_excel(sys.argv[1], engine="openpyxl").groupby("Region")["Revenue"].sum().to_json())
