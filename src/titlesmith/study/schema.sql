-- Any change here needs a new format version, and a way to open the older ones: see store.py.
CREATE TABLE study (
    protocol TEXT NOT NULL,
    seed INTEGER NOT NULL,
    origin TEXT NOT NULL
);
CREATE TABLE items (
    item INTEGER PRIMARY KEY,
    paper TEXT NOT NULL,
    abstract TEXT NOT NULL
);
CREATE TABLE titles (
    item INTEGER NOT NULL REFERENCES items,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (item, number)
);
CREATE TABLE roles (
    item INTEGER NOT NULL,
    role TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (item, role),
    FOREIGN KEY (item, number) REFERENCES titles
);
CREATE TABLE raters (
    rater TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    background TEXT,
    field TEXT
);
CREATE TABLE rankings (
    item INTEGER NOT NULL,
    rater TEXT NOT NULL REFERENCES raters,
    best INTEGER NOT NULL,
    second INTEGER NOT NULL,
    worst INTEGER NOT NULL,
    PRIMARY KEY (rater, item),
    FOREIGN KEY (item, best) REFERENCES titles,
    FOREIGN KEY (item, second) REFERENCES titles,
    FOREIGN KEY (item, worst) REFERENCES titles,
    CHECK (best <> second AND best <> worst AND second <> worst)
);
CREATE TABLE ratings (
    item INTEGER NOT NULL REFERENCES items,
    rater TEXT NOT NULL REFERENCES raters,
    system TEXT NOT NULL,
    coherence INTEGER NOT NULL CHECK (coherence BETWEEN 1 AND 7),
    relevance INTEGER NOT NULL CHECK (relevance BETWEEN 1 AND 7),
    fluency INTEGER NOT NULL CHECK (fluency BETWEEN 1 AND 7),
    semantic_adequacy INTEGER NOT NULL CHECK (semantic_adequacy BETWEEN 1 AND 7),
    overall_quality INTEGER NOT NULL CHECK (overall_quality BETWEEN 1 AND 7),
    PRIMARY KEY (rater, item, system)
);
