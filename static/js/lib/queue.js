/**
 * Gives a function that runs changes one after another, for changes that each wait for the engine.
 * @returns {(change: () => Promise<void>) => Promise<void>}
 */
export function newQueue() {
  let last = Promise.resolve();
  return (change) => (last = last.then(change).catch(reportError));
}
