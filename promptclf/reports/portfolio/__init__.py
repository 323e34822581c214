"""Many reviews side by side, as a page and a workbook. Both are written a contract at a time."""

from promptclf.reports.portfolio.page import write_page
from promptclf.reports.portfolio.rows import Line, Row, Survey
from promptclf.reports.portfolio.workbook import write_workbook

__all__ = ["Line", "Row", "Survey", "write_page", "write_workbook"]
