CREATE TABLE authors (
    name TEXT PRIMARY KEY,
    birth_year INTEGER NOT NULL,
    other_names TEXT
);

CREATE TABLE books (
    title TEXT NOT NULL,
    year INTEGER NOT NULL,
    author TEXT NOT NULL REFERENCES authors (name),
    character TEXT NOT NULL,
    other_titles TEXT,
    PRIMARY KEY (title, year)
);
