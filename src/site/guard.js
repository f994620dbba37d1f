// Keeps real presses on the board, whatever the page does during a batch of them.
//
// Nothing here watches for a cover. For the length of a batch the pointer passes through all but
// the white cells, so it does not matter what comes over them, or when.
//
// The one exception is the advert bar with the elements around it. The site reads their styles to
// detect an ad blocker, so they stay exactly as they are, and a press that lands on one of them is
// stopped on its way there. The adverts inside the bar let the pointer pass like any others.
//
// In Firefox, a frame that forces pointer events with its own style can still get presses, if it is
// in an advert that was already on show, or in a modal dialog inside a shadow root.

/** @param {Selectors} selectors */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function createGuard(selectors) {
  const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"];
  const board = `:is(${selectors.board})`;
  const barOrAround = `:is(${selectors.advert_bar}), :has(:is(${selectors.advert_bar}))`;

  // An important rule in a layer outranks the page's own. `interactivity` also reaches a frame
  // that sets its own `pointer-events`, inline or in a shadow root.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer {
    .passed-through { pointer-events: none !important; }
    .inert { interactivity: inert !important; }
    .pressable { pointer-events: auto !important; }
  }`);
  // The settings go in as selectors, and never as the text of a style sheet.
  const layer = /** @type {CSSLayerBlockRule} */ (sheet.cssRules[0]);
  const [passedThrough, inert, pressable] = /** @type {CSSStyleRule[]} */ ([...layer.cssRules]);
  passedThrough.selectorText = `:where(:not(${barOrAround})), ::before, ::after, ::backdrop`;
  inert.selectorText = `:not(${board}, ${board} *, :has(${board}), ${barOrAround}),
    ${board} :is(iframe, embed, object)`;
  pressable.selectorText = selectors.white;

  /** @param {Event} event */
  function stopStrayPress(event) {
    const isOnBoard = event.target instanceof Element && event.target.closest(board);
    if (!event.isTrusted || isOnBoard) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }

  // Firefox has only the `inert` attribute. Adverts that are on show are left without it.
  /** @type {HTMLElement[]} */
  const madeInert = [];
  const additions = new MutationObserver((records) => {
    for (const { addedNodes } of records) addedNodes.forEach(makeInert);
  });

  /** @param {Node} node */
  function makeInert(node) {
    if (!(node instanceof HTMLElement) || node.inert) return;
    if (node.closest(selectors.white) || node.querySelector(selectors.white)) return;
    if (node.matches(barOrAround)) {
      for (const child of node.children) makeInert(child);
    } else {
      node.inert = true;
      madeInert.push(node);
    }
  }

  function makeUnseenInert() {
    for (let box = document.querySelector(selectors.board); box; box = box.parentElement) {
      for (const sibling of box.parentElement?.children ?? []) {
        const { left, top, right, bottom } = sibling.getBoundingClientRect();
        const isOnShow =
          Math.min(right, innerWidth) > Math.max(left, 0) &&
          Math.min(bottom, innerHeight) > Math.max(top, 0);
        if (!isOnShow) makeInert(sibling);
      }
    }
    additions.observe(document, { subtree: true, childList: true });
  }

  // The driver measures each move from this element, and ends the batch when it is gone. So no
  // batch runs on in a new document, which has no such sheet.
  const origin = document.createElement("div");
  origin.style.cssText = "position: fixed; left: 0; top: 0; width: 2px; height: 2px";
  addEventListener("beforeunload", () => origin.remove());

  let isHolding = false;
  /** @type {string?} */
  let heldAddress = null;
  window.navigation?.addEventListener("navigate", (event) => {
    const { destination, formData } = /** @type {NavigationRequest} */ (event);
    const robot = /** @type {HTMLInputElement?} */ (document.querySelector(selectors.robot));
    // The page may press Done by itself at the last lamp.
    const isAnswer = robot && formData?.has(robot.name);
    if (!isHolding || !event.cancelable || destination.sameDocument || isAnswer) return;
    event.preventDefault();
    heldAddress = destination.url;
  });

  return {
    /** Where the page has tried to go since this was last asked. */
    takeHeldAddress() {
      const address = heldAddress;
      heldAddress = null;
      return address;
    },

    /** Keeps the page from leaving the game, or lets it go again. @param {boolean} hold */
    holdNavigation(hold) {
      isHolding = hold;
    },

    /** Begins a batch, and returns the element from which its moves are to be measured. */
    start() {
      if (!CSS.supports("interactivity", "inert")) makeUnseenInert();
      document.adoptedStyleSheets.push(sheet);
      for (const type of PRESS_EVENTS) addEventListener(type, stopStrayPress, { capture: true });
      return document.documentElement.appendChild(origin);
    },

    stop() {
      if (!document.adoptedStyleSheets.includes(sheet)) return;
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      for (const type of PRESS_EVENTS) removeEventListener(type, stopStrayPress, { capture: true });
      origin.remove();
      additions.disconnect();
      for (const element of madeInert.splice(0)) element.inert = false;
    },
  };
}
