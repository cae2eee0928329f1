CREATE TABLE rfcs (
    number INTEGER PRIMARY KEY,
    year INTEGER NOT NULL,
    title TEXT NOT NULL
);

CREATE TABLE licenses (
    identifier TEXT PRIMARY KEY,
    name TEXT NOT NULL
);
