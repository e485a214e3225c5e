import { createRequire } from "node:module";
import { START, move, rematch } from "./rules.js";

const require = createRequire(import.meta.url);
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

/** @param {typeof move} apply */
const asMove = (apply) => ({
  move: ({ G, playerID }, square) => (apply(G, Number(playerID), square) ? undefined : INVALID_MOVE),
  ignoreStaleStateID: true,
});

// A finished match cannot restart, so the rematch is a move. One long turn spares it the turn machinery.
const game = {
  name: "game",
  disableUndo: true,
  setup: () => ({ ...START }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { move: asMove(move), rematch: asMove(rematch) },
};

await Server({ games: [game], origins: [Origins.LOCALHOST] }).run({
  port: { port: Number(process.argv[2]), host: "127.0.0.1" },
});
