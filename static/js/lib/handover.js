// What one of our pages leaves for the next, which reads it once.

import { loadAny, save } from "./storage.js";

/** @typedef {"notice" | "email" | "emailToken" | "passwordInDoubt"} Name */

/** @type {(name: Name, value: string) => void} */
export const leave = (name, value) => save("handover", { [name]: value });

/** @param {Name} name Gives "" if nothing was left. */
export function take(name) {
  const value = loadAny("handover")[name];
  if (value !== undefined) save("handover", { [name]: undefined });
  return typeof value === "string" ? value : "";
}
