// The 3×3 rules that both peers enforce. A game is `{ round, moves, result, wants }`, of plain values.

const LINES = ["a1b1c1", "a2b2c2", "a3b3c3", "a1a2a3", "b1b2b3", "c1c2c3", "a1b2c3", "c1b2a3"].map((line) =>
  line.match(/../g),
);

/** @typedef {{ round: number, moves: string, result: string, wants: number }} Game */

/** @type {Game} */
export const START = { round: 1, moves: "", result: "", wants: 0 };

/** @type {(game: Game, seat: number, square: string) => boolean} Gives whether it was legal. */
export function move(game, seat, square) {
  if (
    game.result ||
    (game.moves.length / 2) % 2 !== seat ||
    !/^[a-c][1-3]$/.test(square) ||
    game.moves.includes(square)
  )
    return false;
  const moves = (game.moves += square);
  if (LINES.some((line) => line.every((each) => moves.indexOf(each) % 4 === 2 * seat))) game.result = "won";
  else if (moves.length === 18) game.result = "draw";
  return true;
}

/** @type {(game: Game, seat: number) => boolean} */
export function rematch(game, seat) {
  if (!game.result) return false;
  game.wants |= 1 << seat;
  if (game.wants === 3) Object.assign(game, START, { round: game.round + 1 });
  return true;
}
