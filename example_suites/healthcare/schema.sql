CREATE TABLE chapters (
    number INTEGER PRIMARY KEY,
    title TEXT NOT NULL
);

CREATE TABLE blocks (
    codes TEXT PRIMARY KEY,
    chapter INTEGER NOT NULL REFERENCES chapters (number)
);

CREATE TABLE categories (
    code TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    block TEXT NOT NULL REFERENCES blocks (codes)
);

CREATE TABLE diagnoses (
    code TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    category TEXT NOT NULL REFERENCES categories (code)
);
