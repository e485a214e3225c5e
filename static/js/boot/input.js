// Taps and keys can come before a page's script has loaded, so this plain script watches them from the start.
{
  const DOUBLE_TAP_MS = 500;
  const FINGER_PX = 40;
  const MOUSE_PX = 8;
  const CONTROLS = "button, a, summary";
  const { dataset } = document.documentElement;

  /** @type {{ at: number, x: number, y: number, control?: Element, label?: string | null }} */
  let tap = { at: 0, x: 0, y: 0 };
  let reach = FINGER_PX;

  // The second half of a double tap is dropped if something new has come under it, even on a new page.
  addEventListener(
    "click",
    (click) => {
      const { clientX: x, clientY: y, detail, target } = click;
      if (detail === 0 || !(target instanceof Element)) return;
      const isSoon = Math.abs(Date.now() - tap.at) < DOUBLE_TAP_MS;
      const isNear = Math.hypot(x - tap.x, y - tap.y) < reach;
      if (isSoon && isNear && isReplaced()) {
        click.preventDefault();
        click.stopPropagation();
        return;
      }
      const control = target.closest(CONTROLS) ?? undefined;
      tap = { at: control ? Date.now() : 0, x, y, control, label: control?.textContent };
    },
    { capture: true },
  );

  addEventListener("pointerdown", ({ pointerType }) => (reach = pointerType === "mouse" ? MOUSE_PX : FINGER_PX));
  for (const typing of ["keydown", "input"]) addEventListener(typing, () => (tap.at = 0), { capture: true });

  // Likewise a second Enter or Space, once the first has pressed a button that sent the focus to the board.
  let pressedAt = 0;
  addEventListener(
    "keydown",
    (event) => {
      const target = /^(Enter| )$/.test(event.key) && event.target instanceof Element ? event.target : undefined;
      if (target?.matches("[role=gridcell]") && Math.abs(Date.now() - pressedAt) < DOUBLE_TAP_MS) {
        event.preventDefault();
        event.stopPropagation();
      } else pressedAt = target?.matches("button, input") ? Date.now() : 0;
    },
    { capture: true },
  );

  const isReplaced = () => {
    const control = document.elementFromPoint(tap.x, tap.y)?.closest(CONTROLS);
    return !control || control !== tap.control || control.textContent !== tap.label;
  };

  /** @param {(storage: Storage) => void} use */
  const withStorage = (use) => {
    try {
      use(sessionStorage);
    } catch {
      // With storage blocked, the guard holds within a page only.
    }
  };
  withStorage((storage) => (tap = { ...tap, ...JSON.parse(storage.getItem("noughts.tap") ?? "{}") }));
  addEventListener("pagehide", () =>
    withStorage((storage) => storage.setItem("noughts.tap", JSON.stringify(tap, ["at", "x", "y"]))),
  );

  // A form goes nowhere by itself. `onSubmit` picks up one that was sent before it was listening.
  addEventListener("submit", ({ target }) => /** @type {Element} */ (target).setAttribute("data-submitted", ""));

  // Browsers show a ring round whatever a script focuses as a page opens. The board shows one only for the keyboard.
  addEventListener("pointerdown", () => delete dataset.keyboard, { capture: true });
  addEventListener(
    "keydown",
    ({ key, target }) => {
      const isTyping = target instanceof HTMLInputElement;
      if (key === "Tab" || (!isTyping && /^(Arrow.*|Home|End|Enter| )$/.test(key))) dataset.keyboard = "";
    },
    { capture: true },
  );
}
