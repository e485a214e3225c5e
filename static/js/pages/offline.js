// The service worker shows this at the address of a page that it does not keep.

import "../components/shell.js";
import { base } from "../lib/dom.js";

const RETRY_MS = 3_000;

// It reloads only once the page itself can be had, so it cannot loop. Asked for by name, it has no page to wait for.
async function retry() {
  const answer = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (answer && answer.status < 500) location.reload();
  else setTimeout(retry, RETRY_MS);
}

if (location.pathname !== `${base}/offline`) setTimeout(retry, RETRY_MS);
