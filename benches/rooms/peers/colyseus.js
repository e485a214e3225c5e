// Colyseus in memory. Given the URL of a Postgres database, it saves each move there before it pushes.

import pg from "pg";
import { WebSocket } from "ws";
import { START, move, rematch } from "./rules.js";

// Node 20 has none, and Colyseus looks for it as it loads.
globalThis.WebSocket ??= WebSocket;
const { Room, Server } = await import("@colyseus/core");
const { WebSocketTransport } = await import("@colyseus/ws-transport");
const { schema, t } = await import("@colyseus/schema");

// The generator reads these by their place. A flat state is the cheapest for Colyseus to encode.
const State = schema({ round: t.uint32(), moves: t.string(), result: t.string(), wants: t.uint8() }, "State");

const [port, connectionString] = process.argv.slice(2);
const pool = connectionString ? new pg.Pool({ connectionString, max: 12, idleTimeoutMillis: 0 }) : null;
await pool?.query("CREATE TABLE rooms (id TEXT PRIMARY KEY, saves INT NOT NULL, state TEXT) WITH (fillfactor = 50)");
const SAVE = { name: "save", text: "UPDATE rooms SET saves = saves + 1, state = $2 WHERE id = $1" };

class Game extends Room {
  async onCreate() {
    this.maxClients = 2;
    // Each move is pushed at once. `null` would start a 60 Hz timer instead.
    this.patchRate = 3_600_000;
    this.state = Object.assign(new State(), START);
    await pool?.query("INSERT INTO rooms VALUES ($1, 0, NULL)", [this.roomId]);
    for (const [type, apply] of Object.entries({ move, rematch })) {
      this.onMessage(type, async (client, square) => {
        if (!apply(this.state, this.clients.indexOf(client), square)) return;
        if (pool) await pool.query(SAVE, [this.roomId, JSON.stringify(this.state)]);
        this.broadcastPatch();
      });
    }
  }
}

// It pings as often as Noughts does, instead of every three seconds.
const server = new Server({ transport: new WebSocketTransport({ pingInterval: 15_000 }), greet: false });
server.define("game", Game);
await server.listen(Number(port), "127.0.0.1");
