// For the pages that need an account.

import { signInPath } from "./arrival.js";
import { keepTrying, notify } from "./feedback.js";
import { isolated, t } from "./i18n.js";
import { goTo, onReturn } from "./page.js";
import { Problem } from "./problem.js";
import { checkSession, followSession, recheckSession } from "./session.js";

/** @import { Account } from "./api.js" */

/** The address that the page was last drawn for. */
let shown = "";

/**
 * Sends away anyone who is not signed in, with a way back.
 * @param {(account: Account | undefined) => void} listener Given nothing while it is not known who is there.
 * @param {"signin" | "signup"} [accountPage]
 */
export function followMember(listener, accountPage = "signin") {
  followSession((who) => {
    listener(who ?? undefined);
    if (who === null) void goTo(signInPath(accountPage), "replace");
    if (!who) return;
    if (shown && who.email !== shown) notify(t("session.changed", { email: isolated(who.email) }));
    shown = who.email;
  });
  onReturn(recheckSession);
  addEventListener("pageshow", () => void keepTrying(checkSession));
}

/**
 * Call this just before acting for an account: the cookie may be someone else's by now.
 * @param {string} [expected] Its address. By default, that of the one on show.
 */
export async function confirmMember(expected = shown) {
  const { account } = await checkSession();
  if (account?.email !== expected) throw new Problem(account ? "account_changed" : "signed_out");
}
