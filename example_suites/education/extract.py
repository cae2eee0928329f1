"""Write elements.csv from the package: `pip install --no-deps mendeleev==1.4.0`."""

import csv
import sqlite3
from contextlib import closing
from importlib.metadata import distribution
from pathlib import Path

OTHER_NAMES = {"Aluminum": "Aluminium", "Cesium": "Caesium", "Sulfur": "Sulphur"}
# Textbooks differ on which lanthanide and actinide belong to group 3, so none has a group here.
QUERY = """
SELECT atomic_number, name, symbol, period,
       CASE WHEN atomic_number NOT BETWEEN 57 AND 71 AND atomic_number NOT BETWEEN 89 AND 103
            THEN group_id END
FROM elements ORDER BY atomic_number
"""

source = distribution("mendeleev").locate_file("mendeleev/elements.db")
with closing(sqlite3.connect(source)) as db:
    rows = [(*row, OTHER_NAMES.get(row[1])) for row in db.execute(QUERY)]

with Path(__file__).with_name("elements.csv").open("w", encoding="utf-8", newline="") as file:
    header = ("atomic_number", "name", "symbol", "period", "group_number", "other_names")
    csv.writer(file, lineterminator="\n").writerows([header, *rows])
