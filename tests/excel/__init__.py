"""The add-in in the harness: real office.js in Chromium, with LibreOffice behind it."""
