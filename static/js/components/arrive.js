import { adoptAll, findMovable } from "../lib/adoption.js";
import { api } from "../lib/api.js";
import { takeDestination } from "../lib/arrival.js";
import { leave } from "../lib/handover.js";
import { t } from "../lib/i18n.js";
import { goTo } from "../lib/page.js";
import { Problem, asProblem } from "../lib/problem.js";
import { tellOtherTabs } from "../lib/session.js";
import { ask } from "./question.js";

/**
 * Goes on, once the server has signed the browser in.
 * @param {string} page For someone who was going nowhere in particular.
 * @param {{ byMail?: boolean }} [how]
 */
export async function arrive(page, { byMail = false } = {}) {
  if (!(await api("GET", "/session")).account) throw new Problem("cookies_blocked");
  const path = takeDestination(page, byMail);
  tellOtherTabs();
  // Your games offers it again, so a failure need not stop the way in.
  await offerAdoption().catch((error) => leave("notice", asProblem(error).message));
  await goTo(path, "replace");
}

async function offerAdoption() {
  const movable = await findMovable();
  if (!movable || !(await ask("adopt", movable))) return;
  await adoptAll();
  leave("notice", t("history.adopted"));
}
