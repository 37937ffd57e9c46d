-- A study as format version 1 wrote it, with invented papers and answers. Never edit this: add a dump for a new version.
PRAGMA application_id = 1416188788;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE items (
    item INTEGER PRIMARY KEY,
    paper TEXT NOT NULL,
    abstract TEXT NOT NULL
);
INSERT INTO "items" VALUES(1,'paper-lynx','We followed the lynx along three upland rivers for two winters, with tags that record depth, heart rate and exhaled CO₂. Foraging bouts were shorter in colder water, and the animals made up for them by feeding more often. Daily energy use rose by a fifth between October and January. These results suggest that winter food supply, more than shelter, limits how many animals a river can hold.');
INSERT INTO "items" VALUES(2,'paper-vole','We followed the vole along three upland rivers for two winters, with tags that record depth, heart rate and exhaled CO₂. Foraging bouts were shorter in colder water, and the animals made up for them by feeding more often. Daily energy use rose by a fifth between October and January. These results suggest that winter food supply, more than shelter, limits how many animals a river can hold.');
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
INSERT INTO "rankings" VALUES(1,'rater-1',1,6,5);
INSERT INTO "rankings" VALUES(1,'rater-2',1,2,4);
INSERT INTO "rankings" VALUES(2,'rater-2',6,3,5);
CREATE TABLE raters (
    rater TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    background TEXT,
    field TEXT
);
INSERT INTO "raters" VALUES('rater-1','link-of-rater-1',NULL,NULL);
INSERT INTO "raters" VALUES('rater-2','link-of-rater-2',NULL,NULL);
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
CREATE TABLE roles (
    item INTEGER NOT NULL,
    role TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (item, role),
    FOREIGN KEY (item, number) REFERENCES titles
);
INSERT INTO "roles" VALUES(1,'original',6);
INSERT INTO "roles" VALUES(1,'ranker',3);
INSERT INTO "roles" VALUES(1,'combined',1);
INSERT INTO "roles" VALUES(1,'oracle',4);
INSERT INTO "roles" VALUES(2,'original',6);
INSERT INTO "roles" VALUES(2,'ranker',3);
INSERT INTO "roles" VALUES(2,'combined',1);
INSERT INTO "roles" VALUES(2,'oracle',4);
CREATE TABLE study (
    protocol TEXT NOT NULL,
    seed INTEGER NOT NULL,
    origin TEXT NOT NULL
);
INSERT INTO "study" VALUES('best-second-worst',7,'Papers and titles are from titled.jsonl (sample: disagreements; seed 7).');
CREATE TABLE titles (
    item INTEGER NOT NULL REFERENCES items,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (item, number)
);
INSERT INTO "titles" VALUES(1,1,'Cold Water Shortens Lynx Foraging');
INSERT INTO "titles" VALUES(1,2,'Tracking the Lynx Through Two Winters');
INSERT INTO "titles" VALUES(1,3,'Does the Lynx Mind the Cold?');
INSERT INTO "titles" VALUES(1,4,'Winter Foraging of the Lynx in Rivers');
INSERT INTO "titles" VALUES(1,5,'Energy Budgets from Lynx Tags');
INSERT INTO "titles" VALUES(1,6,'Winter Foraging of the Lynx in Upland Rivers');
INSERT INTO "titles" VALUES(2,1,'Cold Water Shortens Vole Foraging');
INSERT INTO "titles" VALUES(2,2,'Tracking the Vole Through Two Winters');
INSERT INTO "titles" VALUES(2,3,'Does the Vole Mind the Cold?');
INSERT INTO "titles" VALUES(2,4,'Winter Foraging of the Vole in Rivers');
INSERT INTO "titles" VALUES(2,5,'Energy Budgets from Vole Tags');
INSERT INTO "titles" VALUES(2,6,'Winter Foraging of the Vole in Upland Rivers');
COMMIT;
