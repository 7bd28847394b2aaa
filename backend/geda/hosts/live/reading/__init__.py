"""From an open workbook to Sheets, re-reading only what has changed."""
