import { isProblem } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { tell } from "../lib/status.js";

/**
 * Handles a form, one submission at a time. A refusal is shown beside its field, and nothing typed is lost.
 * @param {string} id
 * @param {(fields: Record<string, string>) => Promise<string | void>} submit May give a message of success.
 */
export function onSubmit(id, submit) {
  const form = byId(id, HTMLFormElement);
  const [button, outcome] = [form.querySelector("button"), form.querySelector(".outcome")];
  if (!button || !outcome) throw new Error(`#${id} lacks a button or an outcome`);

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.getAttribute("aria-disabled")) return;
    button.setAttribute("aria-disabled", "true");
    outcome.textContent = "";
    outcome.classList.remove("error");
    showErrors(form, {});
    try {
      tell(outcome, (await submit(fieldsOf(form))) ?? "");
    } catch (error) {
      if (!isProblem(error)) throw error;
      outcome.classList.add("error");
      if (!showErrors(form, error.errors)) tell(outcome, error.message);
    } finally {
      button.removeAttribute("aria-disabled");
    }
  });
}

/** @param {HTMLFormElement} form */
export function fieldsOf(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} errors
 * @returns {boolean} Whether any belonged to a field.
 */
function showErrors(form, errors) {
  const inputs = [...form.querySelectorAll("input")].filter((input) => input.matches(".field input"));
  for (const input of inputs) {
    input.setAttribute("aria-invalid", String(input.name in errors));
    tell(byId(`${input.id}-error`), errors[input.name] ?? "");
  }
  const first = inputs.find((input) => input.name in errors);
  first?.focus();
  return first !== undefined;
}
