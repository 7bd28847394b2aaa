"""PandasAI with a scripted model, so that no model's time counts. It runs in an environment of its own."""

import sys

import pandasai
from pandasai.llm.fake import FakeLLM

orders = pandasai.read_excel(sys.argv[1])
query = f"SELECT Region, SUM(Revenue) AS Revenue FROM {orders.schema.name} GROUP BY Region"
code = f'result = {{"type": "dataframe", "value": execute_sql_query("{query}")}}'
pandasai.config.set({"llm": FakeLLM(code), "save_logs": False})
print(orders.chat("total revenue by region").value.set_index("Region")["Revenue"].to_json())
