"""Where workbooks live: open in Excel, or in files."""
