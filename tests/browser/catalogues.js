// The files of `static/locales/`, by their tags.

import { readFileSync, readdirSync } from "node:fs";

const FOLDER = new URL("../../static/locales/", import.meta.url);

export const CATALOGUES = Object.fromEntries(
  readdirSync(FOLDER).map((file) => [file.replace(".json", ""), JSON.parse(readFileSync(new URL(file, FOLDER)))]),
);
