// What the page knows: the board's sections as the server sends them, and what the user is looking at.

export const state = {
  /** What is asked of /api/scene, and its answer. */
  sight: null,
  scene: null,
  /** The marked box, and the block that was clicked last. */
  mark: null,
  tab: "activity",
};

const watchers = [];

/** Call `react` whenever one of these keys changes. */
export function watch(keys, react) {
  watchers.push({ keys, react });
}

const same = (a, b) => a === b || (!a?.faces && !b?.faces && JSON.stringify(a) === JSON.stringify(b));

export function update(changes) {
  const changed = Object.keys(changes).filter((key) => !same(state[key], changes[key]));
  for (const key of changed) state[key] = changes[key];
  for (const { keys, react } of watchers) {
    try {
      if (keys.some((key) => changed.includes(key))) react(state);
    } catch (error) {
      reportError(error); // one broken panel must not freeze the others
    }
  }
}

export const look = (source, colour = "block", placement = null) =>
  update({ sight: { source, colour, placement } });
