-- Rolls are only ever added. The last six columns of `rolls` and `hidden_rolls` are one result:
--   spec, expansion, label   what was typed, and what its macros came to
--   dice, outcome            the text on each side of the result's `=`
--   detail                   JSON: the exact total, the pools and the long form
-- `tally` holds the raw faces, for `roll #stats`. All are bounded, however many dice were rolled.

CREATE TABLE rolls (
    number INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    room INTEGER NOT NULL,
    player INTEGER NOT NULL,
    -- Whether the room was private then.
    private INTEGER NOT NULL,
    tally TEXT NOT NULL,
    spec TEXT NOT NULL,
    expansion TEXT,
    label TEXT,
    dice TEXT NOT NULL,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL
) STRICT;
-- With `private` in the key, no query steps over rolls that its asker may not see.
CREATE INDEX rolls_by_room ON rolls (room, private, at);

-- An index of `rolls` by player. A real one would add a page to every commit for each player in it,
-- so this one is brought up to date a few hundred rolls at a time, by raising `filing.last`.
-- Those past that number are looked for in `rolls` itself.
CREATE TABLE filed_rolls (
    player INTEGER NOT NULL,
    room INTEGER NOT NULL,
    private INTEGER NOT NULL,
    at INTEGER NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (player, room, private, at, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE filing (last INTEGER NOT NULL) STRICT;
INSERT INTO filing VALUES (0);

CREATE TRIGGER file_rolls AFTER UPDATE ON filing BEGIN
    INSERT INTO filed_rolls
    SELECT player, room, private, at, number FROM rolls WHERE number > old.last AND number <= new.last;
END;

CREATE TABLE hidden_rolls (
    player INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    room INTEGER NOT NULL,
    tally TEXT NOT NULL,
    spec TEXT NOT NULL,
    expansion TEXT,
    label TEXT,
    dice TEXT NOT NULL,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (player, number)
) STRICT;

-- Who saw each hidden roll, its roller included. `number` counts only the rolls that this viewer
-- has seen of this roller's, so that no gap tells of others. `roll` is the roller's own number.
CREATE TABLE hidden_views (
    viewer INTEGER NOT NULL,
    roller INTEGER NOT NULL,
    number INTEGER NOT NULL,
    roll INTEGER NOT NULL,
    at INTEGER NOT NULL,
    -- Where the viewer was.
    room INTEGER NOT NULL,
    PRIMARY KEY (viewer, roller, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX hidden_views_by_time ON hidden_views (viewer, at, room);

-- The last `number` of each pair above, so that start-up need not read them all.
CREATE TABLE hidden_counts (
    viewer INTEGER NOT NULL,
    roller INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (viewer, roller)
) STRICT, WITHOUT ROWID;

-- Owner 0 is the game: its rows lie over the config's, and an empty body removes one of those.
CREATE TABLE definitions (
    owner INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('macro', 'die')),
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (owner, kind, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE roll_settings (
    player INTEGER PRIMARY KEY,
    die TEXT NOT NULL,
    -- JSON: an object with the other keys of `roll #set`, and a list of texts.
    settings TEXT NOT NULL,
    favourites TEXT NOT NULL
) STRICT;

CREATE TABLE roll_history (
    player INTEGER PRIMARY KEY,
    -- JSON: a list of texts, oldest first.
    entries TEXT NOT NULL,
    -- What `#again` rolls, which the list may not have taken.
    last TEXT
) STRICT;
