CREATE TABLE albums (
    title TEXT PRIMARY KEY,
    year INTEGER NOT NULL,
    other_titles TEXT
);

CREATE TABLE songs (
    title TEXT NOT NULL,
    artist TEXT NOT NULL,
    album TEXT NOT NULL REFERENCES albums (title),
    PRIMARY KEY (title, artist)
);
