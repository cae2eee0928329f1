CREATE TABLE countries (
    code TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    other_names TEXT
);

CREATE TABLE airports (
    iata TEXT PRIMARY KEY,
    icao TEXT NOT NULL,
    country TEXT NOT NULL REFERENCES countries (code),
    latitude REAL NOT NULL,
    longitude REAL NOT NULL
);
