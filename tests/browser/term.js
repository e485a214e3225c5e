// A finished series, written straight into the database, because playing one would take a term.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { askEngine } from "./bots.js";

const WEEK = 7 * 86_400_000;
const LETTERS = "BCDFGHJKMN";

const row = (values) => `(${values.map((value) => `'${String(value).replaceAll("'", "''")}'`)})`;
const insert = (table, fields) => `INSERT INTO ${table} (${Object.keys(fields)}) VALUES ${row(Object.values(fields))};`;

/** Each side plays as Medium on its share of moves, and otherwise as Easy. */
function playGame(size, skills, seed) {
  let line = `${size}x`;
  for (let ply = 0; ; ply += 1) {
    const { status } = askEngine("view", line);
    if (status !== "playing") return { line, winner: status === "draw" ? "" : status[0] };
    const luck = Math.abs(Math.sin(seed * 31 + ply) * 1e4) % 1;
    line += `-${askEngine("choose", line, luck < skills[ply % 2] ? "medium" : "easy", seed * 32 + ply)}`;
  }
}

/**
 * One tournament a week for each of `sizes`, with an even number of `names`. The first pupil improves most.
 * Gives each tournament's code and games, oldest first.
 */
export function seedTerm(site, email, { names, sizes, rounds }) {
  const sql = ["BEGIN;"];
  let seed = 0;
  const weeks = sizes.map((size, week) => {
    const code = `TRM4${LETTERS[Math.floor(week / 10)]}${LETTERS[week % 10]}`;
    const end = Date.now() - (sizes.length - week) * WEEK;
    const skill = (number) => 0.2 + 0.08 * (number % 5) + (0.8 * week) / sizes.length / (1 + number / 3);
    const players = names.map((name, number) => ({ id: `${code}-${number}`, is: {}, name, free_at: end, played: [] }));
    const settings = { title: "8B Fridays", size, minutes: 10, move_seconds: 15, names: "own", locked: false };
    sql.push(
      insert("tournaments", {
        code,
        version: 1,
        status: "finished",
        settings: JSON.stringify({ ...settings, started_at: end - 600_000, ends_at: end }),
        created_at: end - 900_000,
        changed_at: end,
        expires_at: end + 13 * WEEK,
        series: "term",
        series_number: week + 1,
      }),
    );
    const games = [];
    for (let round = 0; round < rounds; round += 1) {
      for (let first = 0; first < names.length; first += 2) {
        const pair = [first, (first + 1 + 2 * round) % names.length];
        const [x, o] = round % 2 ? pair.reverse() : pair;
        const { line, winner } = playGame(size, [skill(x), skill(o)], ++seed);
        const scoreOf = (mark) => (winner ? (winner === mark ? "win" : "loss") : "draw");
        players[x].played.push([o, true, scoreOf("x")]);
        players[o].played.push([x, false, scoreOf("o")]);
        games.push({ line, winner, x: names[x], o: names[o] });
        sql.push(
          insert("games", {
            id: `game${String(seed).padStart(12, "0")}`,
            host_name: names[x],
            guest_name: names[o],
            starter: "host",
            notation: line,
            finished_at: end - 1000 + games.length,
            ...(winner ? { winner, cause: "line" } : { cause: "full" }),
            move_seconds: 15,
            tournament: code,
            host_player: players[x].id,
            guest_player: players[o].id,
          }),
        );
      }
    }
    for (const [number, player] of players.entries()) {
      const { id, name } = player;
      sql.push(insert("entrants", { id, tournament: code, number, name, player: JSON.stringify(player) }));
    }
    return { code, games };
  });
  sql.push(
    `UPDATE tournaments SET organiser_id = (SELECT id FROM accounts WHERE email = '${email}') WHERE series = 'term';`,
  );
  writeFileSync(join(site.folder, "term.sql"), [...sql, "COMMIT;"].join("\n"));
  site.runSql(".read term.sql");
  return weeks;
}

/** A player's points and accuracy, counted afresh from games such as `{ line, winner, x, o }`. */
export function recount(games, name) {
  const total = { points: 0, right: 0, choices: 0 };
  for (const game of games) {
    const mark = ["x", "o"].find((side) => game[side] === name);
    if (!mark) continue;
    const { right, choices } = askEngine("review", game.line).accuracy[mark];
    total.points += game.winner ? 3 * Number(game.winner === mark) : 1;
    total.right += right;
    total.choices += choices;
  }
  return { ...total, percent: total.choices ? Math.round((100 * total.right) / total.choices) : undefined };
}
