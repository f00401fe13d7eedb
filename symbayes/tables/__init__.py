"""Rows of text from a CSV file, a workbook or a data frame, as people really save them."""

from symbayes.tables.table import Progress, Table, from_frame, open_table

__all__ = ["Progress", "Table", "from_frame", "open_table"]
