// The "guard" keeps the bot's real pointer clicks away from adverts and dialogs.
//
// The bot sends many clicks in one WebDriver command, and an advert can appear over the board in
// the middle of them. So while the guard is on, a style sheet lets the pointer pass through
// everything except the white cells. It then does not matter what covers them, or when.
//
// The site's advert bar and its ancestors are an exception. The site reads their styles to detect
// an ad blocker, so the guard leaves their styles alone, and instead cancels any click that lands
// on them. The adverts inside the bar let the pointer pass through like any others.
//
// The guard can also cancel the page's own navigations, in a browser that has the Navigation API.
// That has its own switch, `blockNavigation`, which `start` and `stop` do not change.
//
// Firefox has one gap. A frame that sets its own `pointer-events` can still get clicks, if it is in
// an advert that was already visible, or in a modal dialog inside a shadow root.

/**
 * Creates the guard for this document. It is off until `start` is called.
 * @param {Selectors} selectors
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function createGuard(selectors) {
  const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"];
  const board = `:is(${selectors.board})`;
  const barOrItsAncestor = `:is(${selectors.advert_bar}), :has(:is(${selectors.advert_bar}))`;

  // An `!important` rule in a layer overrides the page's own style sheets. `interactivity` also
  // disables a frame that sets its own `pointer-events` inline or in a shadow root.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer {
    .passed-through { pointer-events: none !important; }
    .inert { interactivity: inert !important; }
    .pressable { pointer-events: auto !important; }
  }`);
  // The class names above are placeholders for the real selectors. The user can override those, so
  // they are assigned through `selectorText`, where they cannot inject any other CSS.
  const layer = /** @type {CSSLayerBlockRule} */ (sheet.cssRules[0]);
  const [passedThrough, inert, pressable] = /** @type {CSSStyleRule[]} */ ([...layer.cssRules]);
  passedThrough.selectorText = `:where(:not(${barOrItsAncestor})), ::before, ::after, ::backdrop`;
  inert.selectorText = `:not(${board}, ${board} *, :has(${board}), ${barOrItsAncestor}),
    ${board} :is(iframe, embed, object)`;
  pressable.selectorText = selectors.white;

  /**
   * Cancels an event from the real pointer, unless it is on the board.
   * @param {Event} event
   */
  function cancelStrayClick(event) {
    const isOnBoard = event.target instanceof Element && event.target.closest(board);
    if (!event.isTrusted || isOnBoard) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }

  // Firefox does not support `interactivity`, so there the guard sets the `inert` attribute
  // instead. It does so only on elements that are off screen or newly added, and leaves visible
  // adverts alone.

  /**
   * The elements whose `inert` attribute `stop` must remove again.
   * @type {HTMLElement[]}
   */
  const madeInert = [];
  const newElementObserver = new MutationObserver((records) => {
    for (const record of records) {
      for (const node of record.addedNodes) makeInert(node);
    }
  });

  /**
   * Makes an element ignore the pointer, unless it contains a white cell or is part of one. The
   * advert bar and its ancestors must stay unchanged, so for them this handles their children
   * instead.
   * @param {Node} node
   */
  function makeInert(node) {
    if (!(node instanceof HTMLElement) || node.inert) return;
    if (node.closest(selectors.white) || node.querySelector(selectors.white)) return;
    if (node.matches(barOrItsAncestor)) {
      for (const child of node.children) makeInert(child);
    } else {
      node.inert = true;
      madeInert.push(node);
    }
  }

  /** @param {Element} element */
  function isInViewport(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const visibleWidth = Math.min(right, innerWidth) - Math.max(left, 0);
    const visibleHeight = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return visibleWidth > 0 && visibleHeight > 0;
  }

  function makeOffScreenAndNewElementsInert() {
    // Everything outside the board is inside a sibling of the board or of one of its ancestors.
    let element = document.querySelector(selectors.board);
    while (element?.parentElement) {
      for (const sibling of element.parentElement.children) {
        if (!isInViewport(sibling)) makeInert(sibling);
      }
      element = element.parentElement;
    }
    newElementObserver.observe(document, { subtree: true, childList: true });
  }

  // WebDriver measures each pointer move from this element, and aborts its command if the element
  // is gone. So the remaining clicks can never land in a new document, which has no guard.
  const origin = document.createElement("div");
  origin.style.cssText = "position: fixed; left: 0; top: 0; width: 2px; height: 2px";
  addEventListener("beforeunload", () => origin.remove());

  // While the bot is clicking, cancel the page's own navigations, such as an advert's redirect.
  let isBlockingNavigation = false;
  /** @type {string?} */
  let blockedAddress = null;
  window.navigation?.addEventListener("navigate", (event) => {
    const { destination, formData } = /** @type {NavigationRequest} */ (event);
    const robot = /** @type {HTMLInputElement?} */ (document.querySelector(selectors.robot));
    // The page may submit the solution by itself at the last lamp, and that must go through. The
    // game's form is recognised by its robot field.
    const isSubmission = robot && formData?.has(robot.name);
    const leavesGame = !destination.sameDocument && !isSubmission;
    if (!isBlockingNavigation || !event.cancelable || !leavesGame) return;
    event.preventDefault();
    blockedAddress = destination.url;
  });

  return {
    /** Returns the address of the last cancelled navigation and forgets it, or returns null. */
    takeBlockedAddress() {
      const address = blockedAddress;
      blockedAddress = null;
      return address;
    },

    /** Cancels the page's own navigations, until `allowNavigation` is called. */
    blockNavigation() {
      isBlockingNavigation = true;
    },

    allowNavigation() {
      isBlockingNavigation = false;
    },

    /** Turns the guard on, and returns the element from which to measure the pointer's moves. */
    start() {
      if (!CSS.supports("interactivity", "inert")) makeOffScreenAndNewElementsInert();
      document.adoptedStyleSheets.push(sheet);
      for (const type of CLICK_EVENTS) addEventListener(type, cancelStrayClick, { capture: true });
      return document.documentElement.appendChild(origin);
    },

    /** Turns the guard off, and undoes its changes to the page. Navigation may stay blocked. */
    stop() {
      if (!document.adoptedStyleSheets.includes(sheet)) return;
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      for (const type of CLICK_EVENTS) {
        removeEventListener(type, cancelStrayClick, { capture: true });
      }
      origin.remove();
      newElementObserver.disconnect();
      for (const element of madeInert.splice(0)) element.inert = false;
    },
  };
}
