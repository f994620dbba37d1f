// Keeps a batch of real clicks on the board, whatever the page does in the middle of it.

/** @param {Names} names */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function createGuard(names) {
  /** Where the batch will press. It is empty between batches. @type {number[][]} */
  let points = [];
  /** The index of the point that is pressed next. */
  let next = 0;
  let pressedOnCell = false;
  let reloadRequested = false;
  const isCell = (/** @type {EventTarget?} */ target) =>
    Boolean(/** @type {Element?} */ (target)?.closest?.(names.cells));

  // No listener of this page sees a press on an iframe. So when something comes over the board,
  // this clear sheet goes over that in turn, and takes the rest of the batch.
  const shield = document.createElement("div");
  shield.popover = "manual";
  shield.style.cssText = "width: 100vw; height: 100vh; margin: 0; border: 0; background: none";
  function raiseShield() {
    if (shield.isConnected) return;
    document.documentElement.append(shield);
    shield.showPopover();
  }

  function check(/** @type {number[][]} */ targets) {
    if (targets.some(([x, y]) => !isCell(document.elementFromPoint(x, y)))) raiseShield();
  }

  // A hit test costs in proportion to the board, so a frame has no time for the whole batch. It
  // checks the points that an iframe has reached, and the next one in case of a shadow DOM.
  function checkPointsAtRisk() {
    const boxes = [...document.querySelectorAll("iframe")].map((it) => it.getBoundingClientRect());
    const isInIframe = (/** @type {number[]} */ [x, y]) =>
      boxes.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
    check(points.filter((point, index) => index === next || isInIframe(point)));
  }

  // An advert that a script shows is caught before the next press, and one that slides in is
  // caught at the next frame.
  const changes = new MutationObserver((records) => {
    if (!records.every(({ target }) => isCell(target))) check(points);
  });
  let frame = 0;
  function checkEachFrame() {
    checkPointsAtRisk();
    frame = requestAnimationFrame(checkEachFrame);
  }
  // Several presses may come in one frame.
  function advance(/** @type {MouseEvent} */ { clientX, clientY }) {
    next = points.findIndex(([x, y]) => Math.hypot(x - clientX, y - clientY) < 2) + 1;
    checkPointsAtRisk();
  }

  /** Swallows a press that lands off the board: on the shield, or a late dialog. */
  function swallow(/** @type {Event} */ event) {
    const isOurs = /** @type {Element} */ (event.target).closest?.("[data-lightup-bot]");
    if (!points.length || isOurs) return;
    if (event.type === "mousedown") pressedOnCell = isCell(event.target);
    // The page must see the end of a press that it saw begin, or the move is drawn and not made.
    if (isCell(event.target) || (event.type === "mouseup" && pressedOnCell)) return;
    event.stopImmediatePropagation();
    // Cancelling a pointer event would suppress the mouse events that are counted above.
    if (!event.type.startsWith("pointer")) event.preventDefault();
  }
  const presses = "pointerdown pointerup mousedown mouseup click auxclick contextmenu";
  for (const type of presses.split(" ")) window.addEventListener(type, swallow, true);
  window.addEventListener("mouseup", advance, true);

  // A new document would have no guard, so a reload waits for the bot, which loads the page anew.
  window.navigation?.addEventListener("navigate", (event) => {
    if (!points.length || /** @type {any} */ (event).navigationType !== "reload") return;
    event.preventDefault();
    reloadRequested = true;
    raiseShield();
  });

  return {
    reloadRequested: () => reloadRequested,

    /** @param {number[][]} batch */
    start(batch) {
      points = batch;
      next = 0;
      changes.observe(document, { subtree: true, childList: true, attributes: true });
      checkEachFrame();
    },

    stop() {
      points = [];
      changes.disconnect();
      cancelAnimationFrame(frame);
      shield.remove();
    },
  };
}
