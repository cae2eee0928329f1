CREATE TABLE elements (
    atomic_number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    symbol TEXT NOT NULL,
    period INTEGER NOT NULL,
    group_number INTEGER,  -- NULL for the lanthanides and actinides
    other_names TEXT
);
