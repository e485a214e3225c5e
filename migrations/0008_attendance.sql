-- In a tournament's row, the addresses from which its organiser and players are connected, between spaces.
ALTER TABLE presence ADD COLUMN addresses TEXT NOT NULL DEFAULT '';
