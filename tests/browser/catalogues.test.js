// The plural rules come from `Intl`, as they do in the pages.

import { readFileSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { CATALOGUES } from "./catalogues.js";
import { expect, test } from "./fixtures.js";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const PLURAL = /_(zero|one|two|few|many|other)$/;

const sourceIn = (folder, ending) =>
  readdirSync(ROOT + folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(`${ROOT}${folder}/${name}`, "utf8"))
    .join("\n");

const { en } = CATALOGUES;
/** Any other language may be unfinished, and English then stands in. */
const COMPLETE = ["ar", "de", "en", "es"];

const stemOf = (key) => key.replace(PLURAL, "");
const valuesOf = (message) => [...new Set(message.match(/{{.*?}}/g))].sort();
/** Squares and boards are facts of the game, which the studies' tests have proved. */
const squaresOf = (message) => [...new Set(message.match(/(?<![a-z])[a-e][1-5]|\d×\d/g))].sort();

/** How a catalogue differs from the English one. */
function faultsOf(tag, messages) {
  const rules = new Intl.PluralRules(tag);
  const isOneNumber = (form) => Array.from({ length: 200 }).filter((_, n) => rules.select(n) === form).length === 1;
  const formsOf = (stem) => rules.resolvedOptions().pluralCategories.map((form) => `${stem}_${form}`);
  const keys = new Set(Object.keys(en).flatMap((key) => (PLURAL.test(key) ? formsOf(stemOf(key)) : key)));
  const faults = Object.keys(messages).flatMap((key) => (keys.has(key) ? [] : `${key} is not needed`));
  for (const key of keys) {
    const [message, form] = [messages[key], key.match(PLURAL)?.[1]];
    const english = en[form ? `${stemOf(key)}_other` : key];
    // A form that stands for one number can say it in words.
    const count = form && isOneNumber(form) ? "{{count}}" : "";
    if (!message?.trim()) faults.push(`${key} is missing`);
    else if (`${valuesOf(message + count)}` !== `${valuesOf(english + count)}`) faults.push(`${key} has other values`);
    else if (`${squaresOf(message)}` !== `${squaresOf(english)}`) faults.push(`${key} has other squares`);
  }
  return faults;
}

/** The keys that no source names or builds, and whose words no page holds. */
function unusedAmong(messages, texts) {
  const scripts = sourceIn("static/js", ".js");
  const source = scripts + sourceIn("static/pages", ".html") + sourceIn("src", ".rs");
  // A built key counts if each part that is filled in is a string of the source, or a variant of an enum.
  const isWord = (word) =>
    source.includes(`"${word}"`) ||
    new RegExp(`^ +${word.replace(/(^|_)(.)/g, (...[, , letter]) => letter.toUpperCase())}[,( ]`, "m").test(source);
  const templates = [...source.matchAll(/`([a-z]+\.[\w.]*\$\{.*?)`|"(mail\.\{.*?)"/g)].map(([, script, rust]) => {
    const parts = (script ?? rust).split(/\$?\{.*?\}/);
    return new RegExp(`^${parts.map((part) => part.replaceAll(".", "\\.")).join("(\\w+?)")}$`);
  });
  const isBuilt = (stem) => templates.some((template) => stem.match(template)?.slice(1).every(isWord));
  const isShown = (message) => texts.has(message);
  const isUsed = (key) => source.includes(`"${stemOf(key)}"`) || isBuilt(stemOf(key)) || isShown(messages[key]);
  return Object.keys(messages).filter((key) => !isUsed(key));
}

/** The lines of text and the attributes of a page, as the server gives it. */
function textsOf(html) {
  const elements = [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("*")];
  return elements
    .flatMap((each) => [...each.childNodes, ...each.attributes])
    .flatMap((node) => node.nodeValue?.trim().split("\n"));
}

for (const [tag, messages] of Object.entries(CATALOGUES)) {
  test(`${tag} has each message and plural form, with its values, and no other`, () => {
    const faults = faultsOf(tag, messages).filter((fault) => COMPLETE.includes(tag) || !fault.endsWith("is missing"));
    expect(faults).toEqual([]);
    expect(messages["language.direction"] || "ltr").toMatch(/^(ltr|rtl)$/);
  });
}

test("that check finds each kind of fault, and wants six forms of Arabic", () => {
  const spoilt = {
    ...CATALOGUES.ar,
    "site.spare": "x",
    "site.done": " ",
    "turn.theirs": "{{nam}}",
    "score.wins_few": "x",
    "score.draws_two": undefined,
    "study.block.claim1": "b2",
  };

  expect(faultsOf("ar", spoilt)).toEqual([
    "site.spare is not needed",
    "site.done is missing",
    "score.wins_few has other values",
    "score.draws_two is missing",
    "turn.theirs has other values",
    "study.block.claim1 has other squares",
  ]);
  expect(Object.keys(CATALOGUES.ar).filter((key) => stemOf(key) === "score.wins")).toHaveLength(6);
});

test("every message is used", async ({ site, page }) => {
  const routes = sourceIn("src/server/web/pages", "mod.rs").matchAll(/(?<=\(")\/.*?(?=", "\w+"\))/g);
  const texts = [];
  for (const [route] of [["/nothing"], ...routes]) {
    const html = await (await fetch(`http://127.0.0.1:${site.port}${route}`)).text();
    texts.push(...(await page.evaluate(textsOf, html)));
  }
  const spare = { "site.spare": "Spare", "error.spare": "Spare", "help.alden.step6": "Spare" };

  expect(unusedAmong({ ...en, ...spare }, new Set(texts))).toEqual(Object.keys(spare));
});
