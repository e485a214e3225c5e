// Using a page with the keyboard alone.

import { expect, field, square, turn } from "./fixtures.js";

async function tabTo(page, target) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 30; presses += 1) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab never reaches ${target}`);
}

export async function use(page, target, keys = "Enter") {
  await tabTo(page, target);
  await page.keyboard.press(keys);
}

export async function fill(page, fields) {
  for (const [name, text] of Object.entries(fields)) {
    await tabTo(page, field(page, name));
    await page.keyboard.type(text);
  }
  await page.keyboard.press("Enter");
}

export async function move(page, name) {
  await expect(turn(page)).toHaveText("Your turn");
  await pick(page, name);
}

/** Plays a square of the board that has the focus. */
export async function pick(page, name) {
  const [right, down] = [name.charCodeAt(0) - 97, Number(name[1]) - 1];
  for (const key of [
    "Control+Home",
    ...Array(right).fill("ArrowRight"),
    ...Array(down).fill("ArrowDown"),
    down % 2 ? "Space" : "Enter",
  ]) {
    await page.keyboard.press(key);
  }
  await expect(square(page, name)).toHaveAccessibleName(/^.., [XO]/);
}
