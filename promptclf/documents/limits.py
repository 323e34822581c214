"""The largest contracts and tables that are read."""

MAX_BYTES = 200_000_000  # of a contract's file: scans are large
MAX_TEXT_BYTES = 50_000_000  # of text, Markdown or HTML, which is mostly tags
MAX_CHARACTERS = 10_000_000  # in a contract's text, and in a table's line or cell
MAX_PAGES = 5000
MAX_OPEN_BLOCKS = 10_000  # in HTML: the parser looks through all of them at each tag
MAX_UNPACKED_BYTES = 500_000_000  # of a Word file or a workbook
MAX_XML_BYTES = 100_000_000  # of the parts of a Word file that are parsed: a tree takes ten times the memory
MAX_COLUMNS = 16_384  # as in Excel

TOO_LONG = f"over the limit of {MAX_CHARACTERS:,} characters"
