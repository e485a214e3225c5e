// What Docker's own Compose makes of our file. That needs no Docker engine.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The whole configuration, for a copy of the file in `folder` with these lines in its `.env`. */
export function composeConfig(folder, ...lines) {
  mkdirSync(folder, { recursive: true });
  cpSync(new URL("../../docker-compose.yml", import.meta.url), join(folder, "docker-compose.yml"));
  writeFileSync(join(folder, ".env"), lines.join("\n"));
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder } };
  return JSON.parse(execFileSync("docker-compose", ["config", "--format", "json"], options));
}
