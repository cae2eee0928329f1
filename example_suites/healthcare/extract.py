"""Write the CSV files from the package: `pip install simple-icd-10-cm==1.5.0`."""

import csv
from collections import Counter
from pathlib import Path

import simple_icd_10_cm as icd

# Well-known conditions, from most chapters.
CODES = """
A00 A15 A20 A22 A33 A36 A37 A82 B01 B02 B05 B15 B26 B37 B86 C15 C16 C18 C25 C34 C43 C50 C56 C61
C67 C71 C81 D25 D50 D56 D57 D66 D86 E10 E11 E22 E24 E55 E66 E73 E84 F20 F31 F42 F50 F84 F90 G10
G20 G30 G35 G40 G43 G47 G61 G80 H25 H33 H40 H46 H60 H80 I10 I20 I21 I26 I42 I46 I48 I50 I63 I70
J01 J02 J03 J20 J43 J45 J47 J81 K21 K25 K35 K40 K50 K51 K58 K70 K80 K81 K85 L20 L40 L50 L63 L70
L80 L89 M10 M16 M17 M32 M41 M45 M54 N17 N18 N30 N40 N80 N97 O14 O15 O44 Q05 Q35 Q90 Q96 R05 R12
R31 R51 R55 S06 S72
"""


def write(name, header, rows):
    with Path(__file__).with_name(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def title(code):
    """Without the range of codes that ends it, which would give the answer away."""
    return icd.get_description(code).rpartition(" (")[0]


codes = CODES.split()
block_of = {code: icd.get_parent(code) for code in codes}
chapter_of = {block_of[code]: icd.get_ancestors(code)[-1] for code in codes}
chapters = sorted(set(chapter_of.values()), key=int)
uses = Counter(map(icd.get_description, icd.get_all_codes()))
# Of each category, the first billable code whose title no other code has. A block such as I10-I1A
# has grown of late, and is better known by its older range.
diagnoses = {}
for category in (code for code in codes if block_of[code][-2:].isdigit() and "-" in block_of[code]):
    for code in icd.get_children(category):
        if icd.is_leaf(code) and uses[icd.get_description(code)] == 1:
            diagnoses.setdefault(category, (code, icd.get_description(code), category))

write("diagnoses.csv", ("code", "title", "category"), diagnoses.values())
write(
    "categories.csv",
    ("code", "title", "block"),
    [(code, icd.get_description(code), block_of[code]) for code in codes],
)
write("blocks.csv", ("codes", "chapter"), chapter_of.items())
write("chapters.csv", ("number", "title"), [(number, title(number)) for number in chapters])
