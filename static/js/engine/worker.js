// Runs the engine off the page's thread. Each message is a request, answered in order.

/** @typedef {{ push(byte: number): void, run(): number, read(index: number): number }} Exports */

const loaded = fetch("../../engine.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.instantiate(bytes))
  .then(({ instance }) => /** @type {Exports} */ (/** @type {unknown} */ (instance.exports)))
  .catch(() => undefined);

addEventListener("message", async ({ data }) => {
  const engine = await loaded;
  if (!engine) return postMessage(undefined);
  for (const byte of new TextEncoder().encode(data)) engine.push(byte);
  const answer = Uint8Array.from({ length: engine.run() }, (_, index) => engine.read(index));
  postMessage(new TextDecoder().decode(answer));
});
