// What is kept on the device. Blocked or full storage falls back to memory, and rubbish to the defaults.

/** @type {Map<string, string>} What storage would not take. */
const unsaved = new Map();

/**
 * The stored fields that have the type of their default, and the defaults for the rest.
 * @template {Record<string, unknown>} T
 * @param {string} key
 * @param {T} defaults
 * @returns {T}
 */
export function load(key, defaults) {
  const stored = loadAny(key);
  const fields = Object.entries(defaults).map(([name, value]) => {
    const fits = typeof value === "number" ? isCount(stored[name]) : typeof stored[name] === typeof value;
    return [name, fits ? stored[name] : value];
  });
  return Object.fromEntries(fields);
}

/**
 * @param {string} key
 * @returns {Record<string, unknown>}
 */
export function loadAny(key) {
  try {
    const stored = JSON.parse(unsaved.get(key) ?? localStorage.getItem(`noughts.${key}`) ?? "{}");
    return stored?.constructor === Object ? stored : {};
  } catch {
    return {};
  }
}

/**
 * Changes these fields, and keeps whatever else is stored under the key. One that is undefined is removed.
 * @param {string} key
 * @param {Record<string, unknown>} fields
 */
export function save(key, fields) {
  const json = JSON.stringify({ ...loadAny(key), ...fields });
  try {
    localStorage.setItem(`noughts.${key}`, json);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, json);
  }
}

/**
 * @param {string} key
 * @param {() => void} changed Called when another page may have changed the key.
 */
export function watch(key, changed) {
  addEventListener("pageshow", (event) => event.persisted && changed());
  addEventListener("storage", (event) => [null, `noughts.${key}`].includes(event.key) && changed());
}

/**
 * The values under a key that have each field of `shape`, with its type.
 * @template {Record<string, unknown>} T
 * @param {string} key
 * @param {T} shape
 * @returns {[id: string, value: T][]}
 */
export function loadEntries(key, shape) {
  const entries = /** @type {[string, T][]} */ (Object.entries(loadAny(key)));
  return entries.filter(([, value]) => Object.keys(shape).every((name) => typeof value?.[name] === typeof shape[name]));
}

/** @param {string} key */
export function forget(key) {
  unsaved.delete(key);
  try {
    localStorage.removeItem(`noughts.${key}`);
  } catch {
    // Storage is blocked, so it holds nothing.
  }
}

/** @param {string} kept The one key to leave. */
export function forgetAllBut(kept) {
  unsaved.clear();
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith("noughts.") && key !== `noughts.${kept}`);
    for (const key of ours) localStorage.removeItem(key);
  } catch {
    // Storage is blocked, so it holds nothing.
  }
}

/** @param {unknown} value */
function isCount(value) {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}
