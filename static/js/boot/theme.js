// A plain script that runs before the first paint, so that a page never flashes in the wrong theme.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {{ theme?: unknown, reducedMotion?: unknown }} */
  let chosen = {};

  const apply = () => {
    const { dataset } = document.documentElement;
    const isDark = chosen.theme === "dark" || (chosen.theme !== "light" && dark.matches);
    const isStill = typeof chosen.reducedMotion === "boolean" ? chosen.reducedMotion : still.matches;
    dataset.theme = isDark ? "dark" : "light";
    dataset.motion = isStill ? "reduced" : "full";
  };

  try {
    chosen = JSON.parse(localStorage.getItem("noughts.preferences") ?? "{}") ?? {};
  } catch {
    // Storage is blocked or holds rubbish, so the system decides.
  }
  apply();
  dark.addEventListener("change", apply);
  still.addEventListener("change", apply);
  addEventListener("preferences", (event) => {
    chosen = /** @type {CustomEvent} */ (event).detail;
    apply();
  });
}
