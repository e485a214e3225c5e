// Finds the code of a room or a tournament in whatever was typed or pasted, or in the page's address.

import { base } from "./dom.js";
import { Problem, asProblem } from "./problem.js";

const LETTER = "[2-9BCDFGHJKMNPQRSTVWXYZ]";
/** Cyrillic and Greek capitals that look like ours. */
const LOOKALIKES = { ВСНКМРТХУЅЈԚԜ: "BCHKMPTXYSJQW", ΒΖΗΚΜΝΡΤΥΧ: "BZHKMNPTYX" };

/**
 * @param {string} text
 * @throws {Problem} Unless the text holds exactly one code.
 */
export function codeIn(text) {
  const plain = toLatin(text.normalize("NFKC").replace(/\p{Cf}/gu, "")).replace(/%2F/g, "/");
  // An invitation, a word of its own, or letters with spaces and hyphens among them.
  const shapes = [
    `/[RT]/(${LETTER}{6})(?![A-Z0-9])`,
    `(?:^|[^A-Z0-9])(${LETTER}{6})(?![A-Z0-9])`,
    `(?:^|[^A-Z0-9])((?:${LETTER}[\\s\\p{Pd}]*){5}${LETTER})(?![A-Z0-9])`,
  ];
  for (const shape of shapes) {
    const found = [...plain.matchAll(new RegExp(shape, "gu"))].map(([, code]) => code.replace(/\W/g, ""));
    if (new Set(found).size > 1) throw new Problem("several_codes");
    if (found.length > 0) return found[0];
  }
  throw new Problem("no_code");
}

/**
 * Chat apps add to a link's end, so the address is read as loosely as a typed code, and then tidied.
 * @param {(code: string) => string} pathOf This page's own path.
 * @returns {string} The code, or "".
 */
export function codeInAddress(pathOf) {
  try {
    const found = codeIn(new URLSearchParams(`path=${location.pathname.slice(base.length)}`).get("path") ?? "");
    history.replaceState(null, "", base + pathOf(found) + location.hash);
    return found;
  } catch (error) {
    asProblem(error);
    return "";
  }
}

export const seatTokenInAddress = () => location.hash.match(/^#seat=(\w+)/)?.[1];

/** @param {string} text */
function toLatin(text) {
  return text.toUpperCase().replace(/[^\p{ASCII}]/gu, (letter) => {
    if (/\p{Nd}/u.test(letter)) return String(valueOf(letter.codePointAt(0) ?? 0));
    const alphabet = Object.entries(LOOKALIKES).find(([theirs]) => theirs.includes(letter));
    return alphabet ? alphabet[1][alphabet[0].indexOf(letter)] : letter;
  });
}

/** @param {number} digit Its code point. Unicode has each script's digits in a run from zero to nine. */
function valueOf(digit) {
  let zero = digit;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero -= 1;
  return (digit - zero) % 10;
}
