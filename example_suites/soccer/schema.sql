CREATE TABLE cities (
    name TEXT PRIMARY KEY,
    first_summer_olympics INTEGER,  -- NULL: not a host city by 2024
    other_names TEXT
);

CREATE TABLE clubs (
    name TEXT PRIMARY KEY,
    city TEXT NOT NULL REFERENCES cities (name),
    other_names TEXT
);

CREATE TABLE players (
    name TEXT NOT NULL,
    country TEXT NOT NULL,
    world_cup INTEGER NOT NULL,
    number INTEGER NOT NULL,
    club TEXT NOT NULL REFERENCES clubs (name),
    PRIMARY KEY (name, world_cup)
);
