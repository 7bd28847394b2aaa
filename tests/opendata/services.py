"""CBS's OData v3 service and the ECB's rate service on loopback, with documented limits and any fault."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

API_CELLS = 10_000


class Services:
    def __init__(self):
        self.url = ""
        self.catalogue = []
        self.tables = {}  # id → part → records
        self.rates = ""
        self.page_rows = 10_000
        self.link_base = None  # where next links point, if not here
        self.requests = []  # (path, query)
        self.fault = lambda path, query: None  # → None, "cut", "silence" or (status, body, headers)
        self.closing = threading.Event()

    def add(self, listing, parts):
        self.catalogue.append(listing | {"RecordCount": len(parts["TypedDataSet"])})
        parts = parts | {"UntypedDataSet": parts["TypedDataSet"]}  # clients expect it in the list of parts
        self.tables[listing["Identifier"]] = {"TableInfos": [listing], "CategoryGroups": [], **parts}

    def row_requests(self):
        return [query for path, query in self.requests if path.endswith("TypedDataSet")]

    def reply(self, path, query):
        parts = path.strip("/").split("/")
        if path == "/service/data/EXR/D..EUR.SP00.A" and query["format"] == "csvdata":
            header, *lines = self.rates.splitlines()
            wanted = [
                line for line in lines if query["startPeriod"] <= line.split(",")[2] <= query["endPeriod"]
            ]
            return (200, "\n".join([header, *wanted])) if wanted else (404, "No results found.")
        if query.get("$format") != "json":
            return 200, "<feed/>"
        if parts == ["ODataCatalog", "Tables"]:
            return self._page(path, query, self.catalogue, False)
        table = (
            self.tables.get(parts[2]) if parts[0] in ("ODataApi", "ODataFeed") and len(parts) > 2 else None
        )
        if table and len(parts) == 3:
            return 200, json.dumps(
                {"value": [{"name": name, "url": f"{self.url}{path}{name}"} for name in table]}
            )
        if not table or parts[3] not in table:
            return 404, "Not found"
        return self._page(path, query, table[parts[3]], parts[0] == "ODataApi")

    def _page(self, path, query, records, is_api):
        for group in filter(None, query.get("$filter", "").split(" and ")):
            tests = re.findall(r"(\w+) eq '((?:[^']|'')*)'", group)
            allowed = {value.replace("''", "'") for _, value in tests}  # raw: padding counts
            records = [record for record in records if record[tests[0][0]] in allowed]
        if names := query.get("$select"):
            records = [{name: record.get(name) for name in names.split(",")} for record in records]
        if is_api and sum(map(len, records)) > API_CELLS:
            return 500, "Please redefine your query so it returns less than 10000 cells."
        skip = int(query.get("$skip", 0))
        page = {"value": records[skip : skip + self.page_rows]}
        if skip + self.page_rows < len(records):
            following = urlencode(query | {"$skip": skip + self.page_rows})
            page["odata.nextLink"] = f"{self.link_base or self.url}{path}?{following}"
        return 200, json.dumps(page)


@contextmanager
def running():
    services = Services()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            query = dict(parse_qsl(url.query))
            services.requests.append((url.path, query))
            fault = services.fault(url.path, query)
            if fault == "silence":
                services.closing.wait(10)
                return
            status, text, *headers = fault if isinstance(fault, tuple) else services.reply(url.path, query)
            body = text.encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, str(value))
            with suppress(OSError):
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        services.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield services
        finally:
            services.closing.set()
            server.shutdown()
