// Connects the keyboard and the footer's buttons to the actions of the player, which is the slide
// show in player.js.

/** The keys that each kind of form control uses itself while it has the focus. */
const CONTROL_KEYS = [
  { selector: "dialog[open]", keys: /./ },
  { selector: "[type=range], .handle", keys: /^(Arrow|Home|End)/ },
  { selector: "button, [type=checkbox]", keys: /^ $/ },
  // A drop-down list uses all keys except Page Up, Page Down, left and right.
  { selector: "select", keys: /^(?!Page|ArrowLeft|ArrowRight)/ },
  // A text field uses all keys except Page Up and Page Down, which a presenter's remote sends.
  { selector: "input:not([type=range], [type=checkbox])", keys: /^(?!Page)/ },
];

/**
 * Returns whether the focused element uses this key itself, so that the player must ignore it.
 * @type {(focused: Element, key: string) => boolean}
 */
const needsKey = (focused, key) =>
  CONTROL_KEYS.some(({ selector, keys }) => focused.closest?.(selector) && keys.test(key));

/**
 * Runs each action when the reader presses its button or one of its keys. Returns a function that
 * stops listening to the keyboard.
 * @param {ShadowRoot} root the player's elements
 * @param {PlayerAction[]} actions
 * @param {string[]} reservedKeys the keys that go to the player even if a control would use them
 */
// biome-ignore lint/correctness/noUnusedVariables: player.js calls it
function connectControls(root, actions, reservedKeys) {
  for (const { button, run } of actions) {
    if (button) root.getElementById(button)?.addEventListener("click", run);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const action = actions.find(({ keys }) => keys.includes(event.key));
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const focused = /** @type {Element} */ (event.composedPath()[0]);
    if (needsKey(focused, event.key) && !reservedKeys.includes(event.key)) return;

    // The page around the player must not scroll, or handle the key in any other way.
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "keydown") action.run();
  }
  const listening = new AbortController();
  addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  addEventListener("keyup", onKey, { capture: true, signal: listening.signal });

  // A control that was clicked gives up the focus, so that it does not capture the player's keys.
  root.addEventListener("pointerup", () =>
    setTimeout(() => /** @type {HTMLElement?} */ (root.activeElement)?.blur()),
  );
  return () => listening.abort();
}
