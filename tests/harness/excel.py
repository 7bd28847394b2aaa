"""What a test does in Excel. Addresses are on the active sheet unless `sheet` names another."""

import json
import time
import uuid
from contextlib import closing
from pathlib import Path

import httpx

from tests.harness.furnishings import furnishings
from tests.needs import ROOT

OFFICE_JS = ROOT / "node_modules" / "@microsoft" / "office-js" / "dist"
_CDN = "https://appsforoffice.microsoft.com/lib/1/hosted/"
_PANE = {"width": 380, "height": 760}
_CALL = """async ([name, args]) => {
    const excel = await import("/addin/excel/index.js");
    const outcome = (async () => ({ result: await excel[name](...args) }))();
    return outcome.catch((error) => ({ error: error.message }));
}"""
PATIENCE = 60  # seconds


class Excel:
    def __init__(self, browser, port, backend):
        self.backend = backend
        self.functions = json.loads((ROOT / "addin/functions/functions.json").read_text("utf-8"))["functions"]
        self.page_errors = []
        self._port = port
        self._client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE)
        self._books = []
        self.context = browser.new_context(ignore_https_errors=True, viewport=_PANE)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.on("weberror", lambda error: self.page_errors.append(str(error.error)))
        self.context.route(
            _CDN + "**", lambda route: route.fulfill(path=OFFICE_JS / route.request.url.removeprefix(_CDN))
        )

    def open(self, path=None, name=None, dark=False):
        """An xlsx file, which is never written, or else a new workbook. Waits for its pane to connect."""
        name = name or (Path(path).name if path else "Book1")
        book = Book(self, uuid.uuid4().hex, name, str(Path(path).resolve().with_name(name)) if path else "")
        self.calc(
            "open", book=book.key, path=path and str(path), name=name, url=book.url, functions=self.functions
        )
        self._books.append(book)
        for sheet, parts in furnishings(path).items() if path else ():
            book._see("furnish", sheet, **parts)
        book.page = book.second_instance(dark)
        return book

    def browser_page(self, **viewport):
        """The pane as `geda serve` opens it in a browser, without Excel."""
        page = self.context.new_page()
        page.set_viewport_size({"width": 1280, "height": 800} | viewport)
        page.goto(f"{self.backend.url}/#token={self.backend.token}")
        return page

    def calc(self, request, **arguments):
        response = self._client.post(f"/{request}", json=arguments)
        assert response.is_success, response.text
        return response.json()

    def start_page(self, instance, url, dark):
        page = self.context.new_page()
        # A host name for each, since Chromium opens only six connections to one.
        setup = {
            "server": f"http://{instance}.localhost:{self._port}",
            "instance": instance,
            "url": url,
            "dark": dark,
        }
        script = Path(__file__).with_name("external.js").read_text("utf-8")
        page.add_init_script(f"window.excelSetup = {json.dumps(setup)};\n{script}")
        page.goto(f"{self.backend.url}/addin/index.html?token={self.backend.token}")
        return page

    def check_calls(self):
        unknown = self.calc("take_unknown")
        assert not unknown, "The harness does not know these calls:\n" + "\n".join(unknown)

    def quit(self):
        errors = [*self.page_errors]
        self.backend.stop()  # first: uvicorn trips over a WebSocket that is half closed
        self.context.close()
        for book in self._books:
            book.pages = {}
            self.calc("close", book=book.key)
        with closing(self._client):
            self.check_calls()
        assert not errors, "Uncaught errors in the add-in:\n" + "\n".join(errors)


class Book:
    def __init__(self, excel, key, name, url):
        self.excel, self.key, self.name, self.url = excel, key, name, url
        self.page = None  # the pane, as a Playwright page
        self.pages = {}

    # The add-in

    def second_instance(self, dark=False):
        """Start the add-in once more in this workbook, and return its page."""
        instance = uuid.uuid4().hex
        self.excel.calc("start", book=self.key, instance=instance)
        page = self.excel.start_page(instance, self.url, dark)
        self.pages[page] = instance
        self.wait_until_connected(page)
        return page

    def close_pane(self, page=None):
        page = page or self.page
        page.close()
        self.excel.calc("stop", instance=self.pages.pop(page))
        self.page = next(iter(self.pages), None)

    def upgrade(self):
        """From ExcelApi 1.13, the oldest that the manifest allows, to today's. It lasts until a reload."""
        self.page.evaluate(Path(__file__).with_name("newer.js").read_text("utf-8").rstrip("; \n"))

    def reload(self):
        self.page.reload()
        self.wait_until_connected()

    def wait_until_connected(self, page=None):
        self.wait_for(lambda: "error" not in (page or self.page).evaluate(_CALL, ["settled", []]))

    def addin(self, function, *arguments, page=None):
        """Call what addin/excel/index.js exports. Raises AddinError with the user's sentence."""
        outcome = (page or self.page).evaluate(_CALL, [function, list(arguments)])
        if "error" in outcome:
            raise AddinError(outcome["error"])
        return outcome["result"]

    @property
    def id(self):
        return self.addin("workbookId")

    def ribbon(self, action):
        """Press the button whose FunctionName this is, and wait until the command says that it is done."""
        assert self.page.evaluate("(action) => excelHarness.runCommand(action)", action) == 0, (
            f"No command {action}"
        )

    # The keyboard

    def type(self, address, entry, sheet=None):
        """One entry, or rows of them from `address` on. Strings are read as if typed."""
        self._do("type", sheet, address=address, rows=entry if isinstance(entry, list) else [[entry]])

    def calculate(self, address, formula, sheet=None):
        """Type a formula with a custom function, and return its value once Excel has it."""
        self.type(address, formula, sheet)
        self.wait_until_calculated()
        return self.value(address, sheet)

    def recalculate(self, sheet=None):
        """Ctrl+Alt+F9."""
        self._do("recalculate", sheet)
        self.wait_until_calculated()

    def select(self, address, sheet=None):
        self._do("select", sheet, address=address)

    def set_number_format(self, address, code, sheet=None):
        self._do("set_number_format", sheet, address=address, code=code)

    def protect(self, on=True, sheet=None, structure=False):
        self._do("protect", sheet, on=on, structure=structure)

    def editing(self, on=True):
        """Enter or leave cell-edit mode."""
        self.switch(is_editing=on)

    def insert_rows(self, address, sheet=None):
        self._do("insert_rows", sheet, address=address)

    def hide_rows(self, address, sheet=None):
        self._do("hide_rows", sheet, address=address)

    def filter(self, address, column, values, sheet=None):
        self._do("filter", sheet, address=address, column=column, values=values)

    def add_sheet(self, name):
        self._do("add_sheet", None, name=name)

    def rename_sheet(self, name, sheet=None):
        self._do("rename_sheet", sheet, name=name)

    def switch(self, **switches):
        """Any of the switches in calc/document.py, cancels_late, or name and url for Save As."""
        self._do("set", None, **switches)

    # The screen

    def values(self, address=None, sheet=None):
        """Rows of a range, or of the used range. Dates are serials, errors their text, and empty cells ""."""
        return self._see("read", sheet, address=address)["values"]

    def formulas(self, address=None, sheet=None):
        return self._see("read", sheet, address=address)["formulas"]

    def value(self, address, sheet=None):
        return self.values(address, sheet)[0][0]

    def formula(self, address, sheet=None):
        return self.formulas(address, sheet)[0][0]

    def number_format(self, address, sheet=None):
        return self._see("read", sheet, address=address)["formats"][0][0]

    def look(self, address, sheet=None):
        """bold, fill and width."""
        return self._see("look", sheet, address=address)

    def error_message(self, address, sheet=None):
        """What Excel shows beside a custom function's #N/A or #VALUE!."""
        return self._see("message", sheet, address=address)

    def selection(self):
        """Like Sheet1!A1:B2."""
        return self._see("selection")

    def sheets(self):
        return self._see("sheets")

    def tables(self, sheet=None):
        return self._see("tables", sheet)

    def shapes(self, sheet=None):
        return self._see("shapes", sheet)

    def charts(self, sheet=None):
        return self._see("charts", sheet)

    def status(self):
        """busy, invocations, cells_read, pane_is_shown and is_editing."""
        return self._see("status")

    def state(self, sheet=None, address="A1:L16"):
        """All that an edit could change on a sheet, with the cells and looks of this part."""
        return self._see("state", sheet, address=address)

    def contents(self, address="A1:L16"):
        """The state of each sheet, for comparing before and after."""
        return {name: self.state(name, address) for name in self.sheets()}

    def wait_until_calculated(self):
        self.wait_for(lambda: not self.status()["busy"])

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Still not so after {PATIENCE} s"
            self.excel.check_calls()
            time.sleep(0.03)
        return result

    def _see(self, action, sheet=None, **arguments):
        return self.excel.calc("user", book=self.key, sheet=sheet, action=action, arguments=arguments)

    def _do(self, action, sheet, **arguments):
        self._see(action, sheet, **arguments)
        for page in self.pages:
            page.evaluate("excelHarness.deliverEvents()")


class AddinError(Exception):
    pass
