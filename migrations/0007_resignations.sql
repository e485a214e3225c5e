-- A room's round that was resigned under format 1 names only the loser. It gets a result, as any other has.
UPDATE rooms SET play = replace(
    replace(play, '"resigned":"x"', '"result":["o","resigned"]'),
    '"resigned":"o"', '"result":["x","resigned"]'
)
WHERE play LIKE '%"resigned":"%';
