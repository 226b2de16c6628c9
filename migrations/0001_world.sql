-- Times are microseconds since 1970. 9223372036854775807 means "still going on".

CREATE TABLE game (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    registration_closed INTEGER NOT NULL
) STRICT;
INSERT INTO game VALUES (1, 0);

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    created INTEGER NOT NULL,
    last_seen INTEGER NOT NULL,
    wizard INTEGER NOT NULL DEFAULT 0,
    room INTEGER NOT NULL DEFAULT 1,
    home INTEGER NOT NULL DEFAULT 1,
    description TEXT NOT NULL DEFAULT '',
    -- The reason for a ban, which may be empty; NULL if there is no ban.
    ban TEXT,
    -- NULL leaves these to what the client announces.
    color INTEGER,
    ascii INTEGER,
    screenreader INTEGER,
    width INTEGER
) STRICT;

CREATE TABLE ignores (
    player INTEGER NOT NULL,
    ignored INTEGER NOT NULL,
    PRIMARY KEY (player, ignored)
) STRICT, WITHOUT ROWID;

-- Only a token's SHA-256 is kept, so a copy of the database logs nobody in.
CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    player INTEGER NOT NULL,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_expiry ON tokens (expires);

-- A recycled room keeps its row, so that its rolls keep their place's name.
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    owner INTEGER,
    private INTEGER NOT NULL,
    description TEXT NOT NULL,
    recycled INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE exits (
    room INTEGER NOT NULL,
    position INTEGER NOT NULL,
    names TEXT NOT NULL,
    destination INTEGER,
    PRIMARY KEY (room, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE members (
    room INTEGER NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('master', 'guest')),
    player INTEGER NOT NULL,
    PRIMARY KEY (room, role, player)
) STRICT, WITHOUT ROWID;

-- When each player was in each room, connected or not: what they could have seen.
CREATE TABLE stays (
    player INTEGER NOT NULL,
    room INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    departed INTEGER NOT NULL,
    PRIMARY KEY (player, room, arrived)
) STRICT, WITHOUT ROWID;

-- What `recall` replays. A line with a listener is for that player alone.
CREATE TABLE talk (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    room INTEGER NOT NULL,
    speaker INTEGER,
    listener INTEGER,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX talk_by_room ON talk (room, at);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    -- NULL for an act from the command line.
    player INTEGER,
    act TEXT NOT NULL
) STRICT;
