// Checks of the words on a page, to run inside it.

/** Every word of two or more plain letters that a person could see or hear, but for names, codes and addresses. */
export function englishWords() {
  const texts = [document.title.replace("Noughts", "")];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement.closest("[translate=no], noscript, script"))
      texts.push(walker.currentNode.data);
  }
  for (const name of ["aria-label", "alt", "title"]) {
    texts.push(...[...document.querySelectorAll(`[${name}]`)].map((each) => each.getAttribute(name)));
  }
  texts.push(
    ...[...document.querySelectorAll("meta[name=description], [property='og:title']")].map((meta) => meta.content),
  );
  return texts.flatMap((text) => text.replace(/\u2068.*?\u2069/g, "").match(/[A-Za-z]{2,}/g) ?? []);
}

/** Every text on show that runs out of its box or the window, or whose word had to be broken in a control. */
export function clippedTexts() {
  const clipped = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [text, range] = [walker.currentNode, document.createRange()];
    const parent = text.parentElement;
    if (!text.data.trim() || parent.closest(".unseen, option") || !parent.checkVisibility()) continue;
    range.selectNode(text);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    // A font's own box is taller than a tight line, and its letters do not fill it.
    const spare = range.getClientRects()[0].height - parseFloat(getComputedStyle(parent).lineHeight);
    const slack = Math.max(spare || 0, 0) / 2 + 1;
    // A table of figures may be wider than the window, in a region that scrolls.
    const scroller = parent.closest("[role=region][tabindex]");
    let fits = Boolean(scroller) || (left >= 0 && right <= innerWidth);
    for (let box = parent; box !== (scroller ?? document.body) && fits; box = box.parentElement) {
      const { display, position } = getComputedStyle(box);
      const edges = box.getBoundingClientRect();
      if (display === "inline" || display === "contents") continue;
      fits = left >= edges.left - 1 && right <= edges.right + 1;
      if (box.matches("dialog")) break;
      fits &&= top >= edges.top - slack && bottom <= edges.bottom + slack;
      if (position === "fixed" || box.matches("#menu nav")) break;
    }
    for (const word of text.data.matchAll(/[\p{L}’]+/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      // A word of two scripts has a box for each, side by side.
      const boxes = [...range.getClientRects()];
      const isOnOneLine = boxes.at(-1).top < boxes[0].top + boxes[0].height / 2;
      fits &&= isOnOneLine || Boolean(parent.closest("[translate=no]"));
    }
    if (!fits) clipped.push(`${parent.closest("[id]")?.id}: ${text.data}`);
  }
  return clipped;
}
