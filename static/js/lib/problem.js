import { isKey, isolated, t } from "./i18n.js";

/** Those whose words say to ask whoever runs the site. */
const FOR_THE_OPERATOR = ["disabled", "foreign_origin", "signup_closed", "unreadable"];
const { contact } = document.documentElement.dataset;

/** A refusal, or a failure that the player should hear of. Its words are chosen by its code. */
export class Problem extends Error {
  /** @type {import("./api.js").ClosedRoom | undefined} With `room_closed`. */
  closed;

  /**
   * @param {string} code One with a dot is itself the key of its message.
   * @param {import("./i18n.js").Values} [values]
   * @param {Record<string, Problem>} [fields] What is wrong with each field of a form.
   */
  constructor(code, values = {}, fields = {}) {
    const key = code.includes(".") ? code : `error.${code}`;
    const words = isKey(key) ? t(key, values) : t("error.unknown", { code });
    super(contact && FOR_THE_OPERATOR.includes(code) ? `${words} ${t("site.contact")} ${isolated(contact)}` : words);
    this.code = code;
    this.values = values;
    this.fields = fields;
  }

  /**
   * The same problem, to be shown beside a field.
   * @param {string} field
   */
  at(field) {
    return new Problem("invalid", {}, { [field]: this });
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 * @returns {error is Problem}
 */
export function isProblem(error, ...codes) {
  return error instanceof Problem && (codes.length === 0 || codes.includes(error.code));
}

/**
 * For `catch`: gives a problem back as a value. Anything else is a bug, and goes on.
 * @param {unknown} error
 */
export function asProblem(error) {
  if (isProblem(error)) return error;
  throw error;
}

/**
 * For `catch`: puts a page's own problem in place of one that is too general there.
 * @param {string} code
 * @param {Problem} instead
 * @returns {(error: unknown) => never}
 */
export const replacing = (code, instead) => (error) => {
  throw isProblem(error, code) ? instead : error;
};
