// Using a page in any language, by the ids of its parts.

import { expect, press } from "./fixtures.js";

export const click = (page, id) => press(page.locator(`#${id}`));
export const shows = (page, selector) => expect(page.locator(selector)).toBeVisible();
export const onScreen = (page, name) => shows(page, `[data-screen="${name}"]`);

export async function submit(page, id, fields = {}) {
  for (const [name, text] of Object.entries(fields)) await page.locator(`#${id} [name=${name}]`).fill(text);
  await press(page.locator(`#${id} [type=submit]`));
}

export async function play(players, squares) {
  for (const [ply, name] of squares.split(" ").entries()) {
    const square = players[ply % players.length].locator(`#board .playable [data-square=${name}]`);
    await press(square);
    await shows(square.page(), `#board [data-square=${name}][data-mark]:not(.pending)`);
  }
}
