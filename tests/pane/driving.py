"""Using the pane as a person does: by the names on its controls."""

from playwright.sync_api import expect

from tests import needs

ORDERS = [
    ["Region", "Product", "Units", "Revenue"],
    ["North", "Tea", 2, 10],
    ["South", "Tea", 4, 30],
    ["North", "Cocoa", 5, 20],
    ["West", "Cocoa", 8, 1200],
]
_AXE = needs.ROOT / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=60_000)


class Pane:
    def __init__(self, page):
        self.page = page
        self.notice = page.locator(".notice")
        self.turns = page.locator(".turn")

    def send(self, prompt):
        self.page.get_by_label("Your question").fill(prompt)
        self.page.keyboard.press("Enter")

    def ask(self, prompt):
        """The answer, once it is there."""
        answer = self.turns.nth(self.turns.count()).locator(".answer")
        self.send(prompt)
        expect(answer).to_be_visible()
        return answer

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).last.click()

    def open(self, tab):
        self.page.get_by_role("tab", name=tab, exact=True).click()
        return self.page.get_by_role("tabpanel", name=tab, exact=True)

    def insert(self, way):
        self.click("Insert")
        self.click(way)

    def apply(self):
        card = self.page.locator(".edit").filter(has=self.page.get_by_role("button", name="Apply")).last
        self.click("Apply", card)
        expect(card).to_have_count(0)

    def download(self, button, to):
        with self.page.expect_download() as download:
            self.click(button)
        download.value.save_as(path := to / download.value.suggested_filename)
        return path

    def check_accessibility(self):
        """axe-core finds nothing, and nothing sticks out sideways."""
        if not _AXE.exists():
            needs.lacking("axe-core is not installed")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_AXE.read_text(encoding="utf-8") + ";0")
        found = self.page.evaluate(
            "axe.run({resultTypes: ['violations']}).then((result) => result.violations)"
        )
        assert [(rule["id"], [node["html"][:120] for node in rule["nodes"]]) for rule in found] == []
        scrollers = self.page.locator(".page, [role=tablist]")
        assert scrollers.evaluate_all("(all) => all.every((it) => it.scrollWidth <= it.clientWidth)")
