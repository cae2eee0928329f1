"""Write airports.csv from the package: `pip install airportsdata==20260905`."""

import csv
from pathlib import Path

import airportsdata

# Large airports, whose codes are widely known and seldom change. Brussels is not among them:
# the source gives its position in degrees and minutes, as if they were decimals.
CODES = """
ADD AGP AKL AMS ARN ATH ATL AUH BCN BKK BLR BNE BOG BOM BOS BUD CAI CAN CDG CGK CLT CMN CPH
CPT CTS CUN DEL DEN DFW DOH DPS DTW DUB DUS DXB EDI EWR EZE FCO FRA FUK GIG GRU GVA HAM HAN HEL
HKT HND HNL IAD IAH ICN IST JED JFK JNB KEF KIX KRK KUL LAS LAX LGA LGW LHR LIM LIS LOS LYS MAA
MAD MAN MCO MEL MEX MIA MNL MSP MUC MXP NBO NCE NRT OPO ORD ORY OSL PEK PER PHL PHX PMI PVG RUH
SCL SEA SFO SGN STN SYD SZX VCE VIE WAW YUL YVR YYC YYZ ZRH
"""

airports = airportsdata.load("IATA")
with Path(__file__).with_name("airports.csv").open("w", encoding="utf-8", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["iata", "icao", "country", "latitude", "longitude"])
    for code in CODES.split():
        airport = airports[code]
        position = round(airport["lat"], 2), round(airport["lon"], 2)
        writer.writerow([code, airport["icao"], airport["country"], *position])
