CREATE TABLE directors (
    name TEXT PRIMARY KEY,
    birth_year INTEGER NOT NULL
);

CREATE TABLE movies (
    title TEXT NOT NULL,
    year INTEGER NOT NULL,
    director TEXT NOT NULL REFERENCES directors (name),
    star TEXT NOT NULL,
    composer TEXT NOT NULL,
    cinematographer TEXT NOT NULL,
    other_titles TEXT,
    PRIMARY KEY (title, year)
);
