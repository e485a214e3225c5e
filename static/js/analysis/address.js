// The analysis board's address: `#3x-a1-b1-c3`, then perhaps `&side=1-b2` and `&at=2`.
// A side line leaves the game after so many moves. `at` is the number of moves on show.
// The review's address is the same, with `&as=x`, `&vs=NAME` and `&move=5` from `reviewPath`.

/** @typedef {{ line: string, side?: { from: number, moves: string[] }, at?: number }} Address */

/**
 * @param {string} text A whole link, its fragment, or a position or game as someone types it.
 * @returns {Address & { parts: URLSearchParams }}
 */
export function parseAddress(text) {
  const bare = text
    .normalize("NFKC")
    .replace(/^.*#|\p{Cf}/gu, "")
    .trim();
  // A sentence's punctuation often ends up on a link. After a row of a position, a dot is a square.
  const fragment = bare.replace(/(\d|\d[xo]|[ _=][xo])[.,;:!?)\]>]+$/i, "$1");
  const parts = new URLSearchParams(`line=${fragment.replace(/\p{Pd}/gu, "-").replace(/_/g, " ")}`);
  const [from, ...moves] = parts.get("side")?.split("-") ?? [];
  const at = parts.get("at")?.match(/^\d+/)?.[0];
  return {
    line: parts.get("line")?.trim() ?? "",
    side: /^\d+$/.test(from) && moves.length > 0 ? { from: Number(from), moves } : undefined,
    at: at === undefined ? at : Number(at),
    parts: new URLSearchParams(fragment),
  };
}

/** @param {Address} address */
export function formatAddress({ line, side, at }) {
  const parts = [line.replace(" ", "_"), side && `side=${[side.from, ...side.moves].join("-")}`];
  return `#${[...parts, at !== undefined && `at=${at}`].filter(Boolean).join("&")}`;
}
