import { WebSocket } from "ws";
import { START, move, rematch } from "./rules.js";

// Node 20 has none, and Colyseus looks for it as it loads.
globalThis.WebSocket ??= WebSocket;
const { Room, Server } = await import("@colyseus/core");
const { WebSocketTransport } = await import("@colyseus/ws-transport");
const { schema, t } = await import("@colyseus/schema");

// The generator reads these by their place. A flat state is the cheapest for Colyseus to encode.
const State = schema({ round: t.uint32(), moves: t.string(), result: t.string(), wants: t.uint8() }, "State");

class Game extends Room {
  onCreate() {
    this.maxClients = 2;
    // Each move is pushed at once. `null` would start a 60 Hz timer instead.
    this.patchRate = 3_600_000;
    this.state = Object.assign(new State(), START);
    for (const [type, apply] of Object.entries({ move, rematch })) {
      this.onMessage(
        type,
        (client, square) => apply(this.state, this.clients.indexOf(client), square) && this.broadcastPatch(),
      );
    }
  }
}

// It pings as often as Noughts does, instead of every three seconds.
const server = new Server({ transport: new WebSocketTransport({ pingInterval: 15_000 }), greet: false });
server.define("game", Game);
await server.listen(Number(process.argv[2]), "127.0.0.1");
