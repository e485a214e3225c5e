-- Owning a room, having an account and playing X become three separate facts, and a game records
-- its room, its result and a guest's identity. In every table, X's seat is the host's and O's the guest's.

ALTER TABLE seats ADD COLUMN owner_id TEXT REFERENCES accounts;
ALTER TABLE seats ADD COLUMN host_cookie TEXT;
UPDATE seats SET owner_id = host_id, seating = '{"owner":"' || host_id || '",' || substr(seating, 2)
WHERE host_id IS NOT NULL;
CREATE INDEX seats_by_owner ON seats (owner_id) WHERE owner_id IS NOT NULL;
CREATE INDEX seats_by_host_cookie ON seats (host_cookie) WHERE host_cookie IS NOT NULL;

-- A seat link is one of its player's. It was the room's last field: a hash of 40 digits and a time of 13.
UPDATE seats SET seating = replace(
    substr(seating, 1, length(seating) - 67),
    '"guest":{', '"guest":{"links":[' || substr(seating, length(seating) - 58, 58) || '],'
) || '}'
WHERE seating LIKE '%,"link":["________________________________________",_____________]}';

-- The removed guest, who is now the last field, becomes the first of a list.
UPDATE seats SET seating = replace(substr(seating, 1, length(seating) - 1), ',"removed":{"', ',"removed":[{"') || ']}'
WHERE replace(seating, ',"removed":{"', '') <> seating;

ALTER TABLE games ADD COLUMN room TEXT;
ALTER TABLE games ADD COLUMN host_cookie TEXT;
ALTER TABLE games ADD COLUMN guest_cookie TEXT;
ALTER TABLE games ADD COLUMN winner TEXT;
ALTER TABLE games ADD COLUMN cause TEXT NOT NULL DEFAULT 'full';

-- Only a round that its room still shows can be traced to it. Its id comes last in `play`, or before `resigned`.
UPDATE games SET room = shown.code, guest_cookie = shown.guest_cookie
FROM (
    SELECT code, guest_cookie,
        substr(play, length(play) - CASE WHEN play LIKE '%"resigned"%' THEN 32 ELSE 17 END, 16) AS id
    FROM rooms JOIN seats USING (code) WHERE play LIKE '%"game_id"%'
) AS shown
WHERE games.id = shown.id;

UPDATE games SET cause = 'resigned', winner = CASE resigned WHEN 'x' THEN 'o' ELSE 'x' END
WHERE resigned IS NOT NULL;

-- A notation such as `3x-b2-a1` is the size, the opener, and three characters a move. Whoever moved
-- last has won if the board is not full, or if a line lies among every second move back from the end.
WITH numbers (n) AS (VALUES (1), (2), (3), (4), (5)),
    boards (size, reach) AS (VALUES (3, 2), (4, 3), (5, 3)),
    directions (dx, dy) AS (VALUES (1, 0), (0, 1), (1, 1), (1, -1)),
    lines AS MATERIALIZED (
        SELECT 2 + 3 * size * size AS full_length,
            '%' || substr('abcde', x.n, 1) || y.n || '%' AS a,
            '%' || substr('abcde', x.n + dx, 1) || (y.n + dy) || '%' AS b,
            '%' || substr('abcde', x.n + 2 * dx, 1) || (y.n + 2 * dy) || '%' AS c,
            '%' || substr('abcde', x.n + reach * dx, 1) || (y.n + reach * dy) || '%' AS d
        FROM boards, directions, numbers AS x, numbers AS y
        WHERE x.n + reach * dx <= size AND y.n <= size AND y.n + reach * dy BETWEEN 1 AND size
    )
UPDATE games SET cause = 'line',
    winner = CASE WHEN (length(notation) % 2 = 1) = (substr(notation, 2, 1) = 'x') THEN 'x' ELSE 'o' END
WHERE resigned IS NULL AND (
    substr(notation, 1, 1) || ':' || length(notation) NOT IN ('3:29', '4:50', '5:77') OR EXISTS (
        SELECT 1 FROM lines, (
            SELECT substr(moves, 4, 2) || substr(moves, 10, 2) || substr(moves, 16, 2) || substr(moves, 22, 2)
                || substr(moves, 28, 2) || substr(moves, 34, 2) || substr(moves, 40, 2) || substr(moves, 46, 2)
                || substr(moves, 52, 2) || substr(moves, 58, 2) || substr(moves, 64, 2) || substr(moves, 70, 2)
                || substr(moves, 76, 2) AS held
            FROM (SELECT substr(notation, CASE WHEN notation LIKE '4%' THEN 4 ELSE 1 END) AS moves) AS shifted
            LIMIT 1
        ) AS last_mover
        WHERE full_length = length(notation) AND held LIKE a AND held LIKE b AND held LIKE c AND held LIKE d
    )
);

ALTER TABLE games DROP COLUMN resigned;
CREATE INDEX games_by_host_cookie ON games (host_cookie, finished_at, id) WHERE host_cookie IS NOT NULL;
CREATE INDEX games_by_guest_cookie ON games (guest_cookie, finished_at, id) WHERE guest_cookie IS NOT NULL;
