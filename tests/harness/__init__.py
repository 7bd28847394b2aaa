"""Excel, as far as it can be had without Excel.

    Chromium: the add-in → Microsoft's office.js → external.js ──HTTP──→ calc/ → LibreOffice
                   └──HTTPS and WebSocket──→ the real backend

fixtures.py    the `excel` and `backend` fixtures
excel.py       what a user does in a workbook
calc/          Excel's side of office.js. It follows Excel's documentation where LibreOffice differs, enforces
               the size limits, and fails the test on any call that it does not know
fake_pane.py   the add-in's side of the socket protocol, in process, for tests that need no browser
"""
