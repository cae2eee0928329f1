CREATE TABLE chapters (
    number INTEGER PRIMARY KEY,
    title TEXT NOT NULL
);

CREATE TABLE categories (
    code TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    chapter INTEGER NOT NULL REFERENCES chapters (number)
);
