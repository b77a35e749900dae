"""Editing an exported sheet as a person would."""

import csv
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from tests.cli.running import write_csv
from tests.support import write_records

FORMATS = ["jsonl", "csv", "xlsx", "parquet"]
YES, NO = "acceptable", "unacceptable"


def edit(path, change):
    """Call `change` with the number and the cells of each row, and save the file in its own format."""
    if path.suffix == ".jsonl":
        rows = [json.loads(line) for line in path.read_bytes().split(b"\n") if line]
    elif path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
    elif path.suffix == ".parquet":
        rows = pq.read_table(path).to_pylist()
    else:
        book = openpyxl.load_workbook(path)
        header, *values = book.active.values
        rows = [dict(zip(header, cells, strict=True)) for cells in values]
    for number, row in enumerate(rows):
        change(number, row)
    if path.suffix == ".jsonl":
        write_records(path, rows)
    elif path.suffix == ".csv":
        write_csv(path, rows[0], *(row.values() for row in rows))
    elif path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    else:
        for cells, row in zip(book.active.iter_rows(min_row=2), rows, strict=True):
            for cell, name in zip(cells, header, strict=True):
                if cell.value != row.get(name):
                    cell.value = row.get(name)
        book.save(path)


def setting(**columns):
    """A change that sets cells, given for each column by row number."""
    return lambda number, row: row.update({name: at[number] for name, at in columns.items() if number in at})
