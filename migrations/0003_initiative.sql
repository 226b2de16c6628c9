-- The fight going on in each room that has one.
CREATE TABLE fights (
    room INTEGER PRIMARY KEY,
    -- JSON: the round, whose turn it is, and the fighters in order.
    fight TEXT NOT NULL
) STRICT;
