// In old syntax, so that a browser which cannot run the site can still say so.
// These two came in Safari 15.4, Chrome 98 and Firefox 98. The other scripts need nothing newer.
if (!window.HTMLDialogElement || !window.structuredClone) {
  document.documentElement.setAttribute("data-outdated", "");
}
