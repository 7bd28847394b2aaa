"""Draws the PNGs that manifest.xml names from the symbols in addin/icons.svg. Needs Chromium."""

import re
import shutil

from playwright.sync_api import sync_playwright

from geda.install.resources import ADDIN, MANIFEST

GREEN = "#1f9160"  # shows on the light ribbon and on the dark one


def main() -> None:
    symbols = (ADDIN / "icons.svg").read_text(encoding="utf-8")
    wanted = re.findall(r"/ribbon/icons/(\w+)-(\d+)\.png", MANIFEST.read_text(encoding="utf-8"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, size in wanted:
            page.set_content(
                f'<svg id="icon" width="{size}" height="{size}" fill="none" stroke="{GREEN}" '
                f'stroke-width="{1.9 if size == "16" else 1.5}" stroke-linecap="round" '
                f'stroke-linejoin="round"><use href="#{name}"/></svg>{symbols}'
            )
            path = ADDIN / "ribbon" / "icons" / f"{name}-{size}.png"
            page.locator("#icon").screenshot(path=path, omit_background=True)


if __name__ == "__main__":
    main()
