"""Excel's side of office.js, on LibreOffice. It runs in the Python that has `uno`, so it imports no GEDA."""
