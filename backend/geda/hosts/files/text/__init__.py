"""Files of text: CSV and TSV, and the web pages and XML that some systems export under the name xls."""
