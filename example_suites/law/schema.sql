CREATE TABLE justices (
    name TEXT PRIMARY KEY,
    birth_year INTEGER NOT NULL
);

CREATE TABLE cases (
    name TEXT NOT NULL,
    year INTEGER NOT NULL,
    citation TEXT PRIMARY KEY,
    author TEXT NOT NULL REFERENCES justices (name)
);
