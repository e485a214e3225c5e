// What has changed in a room, for a screen reader and for the ear.

import { t } from "../lib/i18n.js";
import { MARKS, letter, moverOf, other } from "../lib/notation.js";
import { boardAndClockWords, spokenMove, spokenStanding } from "../lib/words.js";
import { markOf, playerOf, roundOfPair, standingOf } from "./seats.js";

/**
 * @import { SeatedRoom } from "../lib/api.js"
 * @import { Cue } from "../lib/preferences.js"
 */

/**
 * Each thing that happened between two states, in order, and the sound for the last of them.
 * @param {SeatedRoom | undefined} before
 * @param {SeatedRoom} now
 * @returns {{ lines: string[], cue?: Cue }}
 */
export function news(before, now) {
  const { room } = now;
  const own = markOf(now);
  const standing = standingOf(now);
  // Two players can have one name, so the mark goes with it.
  for (const mark of MARKS) standing.names[mark] = t("say.player", { name: standing.names[mark], mark: letter(mark) });
  const state = room.guest ? spokenStanding(standing) : t("say.waiting");
  if (!before || (own && own !== markOf(before))) {
    return { lines: [own ? t("say.you_play", { mark: letter(own) }) : t("say.watching"), state] };
  }

  const old = before.room;
  const isNewRound = room.round !== old.round;
  const lines = [];
  /** @type {Cue | undefined} */
  let cue = room.guest && !old.guest ? "join" : undefined;
  if (cue) lines.push(t("say.joined", { name: standing.names.o }));
  else if (isNewRound && room.guest) lines.push(t("say.round", { round: roundOfPair(room) }));

  for (let ply = isNewRound ? 0 : old.moves.length; ply < room.moves.length; ply += 1) {
    const mover = moverOf(room.first, ply);
    lines.push(spokenMove(standing, mover, room.moves[ply]));
    cue = mover === own ? "yourMove" : "theirMove";
  }
  const isNewResult = room.result && room.result.game !== old.result?.game;
  if (isNewResult) cue = !room.result?.winner ? "draw" : own === other(room.result.winner) ? "loss" : "win";
  if (isNewResult || isNewRound || lines.length > 0) lines.push(state);

  if (room.deadline_extended && !(old.deadline_extended && room.moves.length === old.moves.length))
    lines.push(t("clock.extended"));
  if (room.can_claim_draw && !old.can_claim_draw) lines.push(t("game.dead"));
  if (room.next && room.next.code !== old.next?.code) lines.push(offerWords(now));

  for (const mark of MARKS) {
    const was = playerOf(old, mark);
    const is = playerOf(room, mark);
    const name = standing.names[mark];
    if (!was || !is) continue;
    if (is.rematch !== (was.rematch && !isNewRound)) {
      lines.push(t(`say.${mark === own ? "you" : "they"}_${is.rematch ? "ask_again" : "withdraw"}`, { name }));
    }
    // A new guest's socket follows their join, and that is no news.
    const hasBegun = roundOfPair(room) > 1 || room.moves.length > 0;
    if (mark !== own && is.online !== was.online && (!is.online || hasBegun)) {
      lines.push(t(is.online ? "say.here" : "say.away", { name }));
    }
  }
  return { lines, cue };
}

/**
 * The offer of another board, or "" if none stands.
 * @param {SeatedRoom} seated
 */
export function offerWords(seated) {
  const { next } = seated.room;
  const { own, names } = standingOf(seated);
  if (!next) return "";
  const rule = boardAndClockWords(next.rule);
  return own === "x" ? t("offer.made", { name: names.o, rule }) : t("offer.received", { name: names.x, rule });
}
