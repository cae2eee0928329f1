CREATE TABLE rfcs (
    number INTEGER PRIMARY KEY,
    year INTEGER NOT NULL,
    title TEXT NOT NULL
);
