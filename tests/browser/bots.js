// Players with no browser, to fill a tournament. They use the API, and the site's own engine.

import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

const wasm = readFileSync(new URL("../../static/engine.wasm", import.meta.url));
const { exports } = (await WebAssembly.instantiate(wasm)).instance;

export function askEngine(...request) {
  for (const byte of Buffer.from(request.join("|"))) exports.push(byte);
  return JSON.parse(Buffer.from(Array.from({ length: exports.run() }, (_, index) => exports.read(index))));
}

export const lineOf = ({ rule, first, moves }) => [rule.size + first, ...moves].join("-");

let seed = 0;

export class Bot extends EventEmitter {
  #cookie = "";

  constructor(site, code) {
    super();
    this.api = `127.0.0.1:${site.port}/api/v1`;
    this.path = `/tournaments/${code}`;
  }

  async request(path, body) {
    const headers = { cookie: this.#cookie, "content-type": "application/json" };
    const method = body ? "POST" : "GET";
    const response = await fetch(`http://${this.api}${path}`, { method, headers, body: JSON.stringify(body) });
    this.#cookie = response.headers.getSetCookie()[0]?.split(";")[0] ?? this.#cookie;
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  /** Joins, but is away until `attend`. */
  async join(name) {
    this.you = (await this.request(`${this.path}/join`, { name })).you;
    return this;
  }

  async attend() {
    this.socket = this.#open(this.path, (message) =>
      message.you ? this.emit("you", (this.you = message.you)) : this.emit("answer", message),
    );
    await once(this, "you");
    return this;
  }

  /** Sends a command on its socket, as a page does, and waits for the answer. */
  async command(command) {
    this.socket.send(JSON.stringify({ id: 1, ...command }));
    const [{ type, message }] = await once(this, "answer");
    if (type !== "ok") throw new Error(message);
  }

  /** Plays its next game to the end, and gives the room as it then is. `until` may hold it back from a move. */
  async play({ level = "medium", thinkMs = 0, until = () => {} } = {}) {
    while (!this.you.room || this.you.room === this.lastRoom) await once(this, "you");
    let [mark, answered] = ["", -1];
    const socket = this.#open(`/rooms/${(this.lastRoom = this.you.room)}`, async ({ type, you, room }) => {
      if (type === "hello") mark = you === "host" ? "x" : "o";
      if (room?.result) return this.emit("result", room);
      if (room?.turn !== mark || room.moves.length === answered) return;
      answered = room.moves.length;
      await Promise.all([sleep(thinkMs), until(room)]);
      const square = askEngine("choose", lineOf(room), level, ++seed);
      socket.send(JSON.stringify({ type: "move", square, round: room.round, ply: room.moves.length }));
    });
    const [room] = await once(this, "result");
    socket.removeAllListeners("message").close();
    return room;
  }

  #open(path, receive) {
    const socket = new WebSocket(`ws://${this.api}${path}/socket`, { headers: { cookie: this.#cookie } });
    // The site is killed at the end of each test.
    return socket.on("message", (data) => receive(JSON.parse(data))).on("error", () => {});
  }
}

/** Bots who join in the order of their names, and stay. */
export async function enterBots(site, code, names) {
  const bots = [];
  for (const name of names) bots.push(await (await new Bot(site, code).join(name)).attend());
  return bots;
}
