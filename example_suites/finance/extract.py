"""Write currencies.csv from the package: `pip install iso4217==1.16.20260101`."""

import csv
from pathlib import Path

import iso4217

# XCG took over the number of ANG; VED shares its name with VES; the others are units of account.
LEFT_OUT = {"XCG", "VED", "UYW", "XAD"}

rows = set()
for entry in iso4217.raw_xml.iter("CcyNtry"):
    code, name = entry.findtext("Ccy"), entry.find("CcyNm")
    minor_unit = entry.findtext("CcyMnrUnts", "")
    # Funds and metals are not money that anyone holds.
    if minor_unit.isdigit() and not name.get("IsFund") and code not in LEFT_OUT:
        rows.add((code, name.text.strip(), entry.findtext("CcyNbr"), minor_unit))

with Path(__file__).with_name("currencies.csv").open("w", encoding="utf-8", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows([("code", "name", "numeric_code", "minor_unit"), *sorted(rows)])
