CREATE TABLE currencies (
    code TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    numeric_code TEXT NOT NULL,  -- text, to keep its leading zeros
    minor_unit INTEGER NOT NULL
);
