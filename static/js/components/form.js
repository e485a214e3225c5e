// The one way to submit a form. No form has an action, so nothing typed can reach a URL.

import { byId, setUsable, write } from "../lib/dom.js";
import { tell } from "../lib/feedback.js";
import { asProblem } from "../lib/problem.js";

/**
 * Handles one submission at a time. A refusal is shown beside its field, and nothing typed is lost.
 * @param {string} id
 * @param {(fields: Record<string, string>) => Promise<string | void>} submit May give a message of success.
 */
export function onSubmit(id, submit) {
  const form = byId(id, HTMLFormElement);
  const button = form.querySelector("[type=submit]");
  const outcome = form.querySelector(".outcome");
  if (!button || !outcome) throw new Error(`#${id} lacks a button or an outcome`);

  const handle = async () => {
    if (button.matches(".busy")) return;
    setBusy(button, true);
    clearMessages(form);
    try {
      tell(outcome, (await submit(fieldsOf(form))) ?? "");
    } catch (error) {
      showProblem(form, asProblem(error));
    } finally {
      setBusy(button, false);
    }
  };
  form.addEventListener("submit", (event) => {
    // In a dialog, the form would close it before the answer came.
    event.preventDefault();
    void handle();
  });
  // After the rest of the page's module, which the handler may need.
  if (form.hasAttribute("data-submitted")) queueMicrotask(handle);
}

/** @param {HTMLFormElement} form */
export function fieldsOf(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * Puts a form's radio buttons and lists to these values. A value that it does not offer is ignored.
 * @param {HTMLFormElement} form
 * @param {Record<string, unknown>} values
 */
export function showChoices(form, values) {
  for (const radio of form.querySelectorAll("input")) {
    if (radio.value === values[radio.name]) radio.checked = true;
  }
  for (const option of form.querySelectorAll("option")) {
    if (option.value === values[option.closest("select")?.name ?? ""]) option.selected = true;
  }
}

/**
 * @param {Element} button
 * @param {boolean} isBusy
 */
export function setBusy(button, isBusy) {
  button.classList.toggle("busy", isBusy);
  setUsable(button, !isBusy);
}

/** @param {HTMLFormElement} form */
export function clearMessages(form) {
  for (const message of form.querySelectorAll(".outcome, .field .error")) write(message, "");
  for (const input of form.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
  form.querySelector(".outcome")?.classList.remove("error");
}

/**
 * @param {HTMLFormElement} form
 * @param {import("../lib/problem.js").Problem} problem
 */
export function showProblem(form, { code, message, fields }) {
  const inputs = [...form.querySelectorAll("input")].filter((input) => input.name in fields && input.closest(".field"));
  for (const input of inputs) {
    input.setAttribute("aria-invalid", "true");
    tell(`${input.id}-error`, fields[input.name].message);
  }
  inputs[0]?.focus();
  const outcome = form.querySelector(".outcome");
  if (inputs.length > 0 || !outcome) return;
  outcome.classList.add("error");
  tell(outcome, Object.values(fields)[0]?.message ?? message);
  if (code === "offline") {
    addEventListener("reachable", () => outcome.textContent === message && clearMessages(form), { once: true });
  }
}

// Back must not bring out a password for the next person at this computer.
addEventListener("pagehide", () => {
  for (const input of document.querySelectorAll("input")) if (input.type === "password") input.value = "";
});
