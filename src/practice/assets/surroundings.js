// Everything on the practice site's page besides the game: adverts, the consent dialog and the hall
// of fame. A bot should leave these alone, so each press on them is reported to the server.
//
// Most of this script is active only with a "quirk", which is a difficulty that the server was
// asked to imitate; quirk.rs describes each one. Any release of a mouse button counts as a "move".
(() => {
  const byId = (/** @type {string} */ id) =>
    /** @type {HTMLElement} */ (document.getElementById(id));
  const hasQuirk = (/** @type {string} */ name) =>
    document.body.dataset.quirks?.split(" ").includes(name);
  /** Reports an action of the player, such as "ad-click", to the server. */
  const report = (/** @type {string} */ event) => navigator.sendBeacon(`/event/${event}`);

  for (const advert of document.querySelectorAll(".advert")) {
    advert.addEventListener("mousedown", () => report("ad-click"));
  }

  byId("hallOfFame")?.addEventListener("submit", (event) => {
    event.preventDefault();
    report("hall-of-fame");
    byId("hallOfFame").textContent = "The practice site keeps no scores, but well played.";
  });

  /** Returns a copy of the content of the `<template>` element with this ID. */
  const template = (/** @type {string} */ id) =>
    /** @type {HTMLTemplateElement} */ (byId(id)).content.cloneNode(true);

  // Like the real site, show a notice about ad blockers if the top advert is hidden or ignores
  // presses.
  setTimeout(() => {
    const bar = byId("bannerTop");
    const isBlocked =
      bar &&
      (!bar.checkVisibility({ opacityProperty: true }) ||
        getComputedStyle(bar).pointerEvents === "none");
    if (isBlocked || hasQuirk("ad-block-notice"))
      byId("ajaxResponse").append(template("adBlockNotice"));
  }, 200);

  /** Shows the cookie dialog, at most once on a page. To decline, press Choose and then Save. */
  function askConsent() {
    if (byId("snigel-cmp-framework")) return;
    document.body.append(template("consent"));
    const close = () => {
      localStorage.setItem("consent", "answered");
      byId("snigel-cmp-framework").hidden = true;
    };
    // A click anywhere else, even on the backdrop, counts as accepting. This catches stray clicks.
    byId("snigel-cmp-framework").addEventListener("click", (event) => {
      const { id } = /** @type {Element} */ (event.target);
      if (id === "sn-b-custom") {
        byId("sn-b-custom").hidden = true;
        byId("sn-b-save").hidden = false;
        return;
      }
      if (id !== "sn-b-save") report("consent-accepted");
      close();
    });
  }

  const afterNextMove = (/** @type {() => void} */ action) =>
    document.addEventListener("mouseup", action, { once: true });

  /**
   * Creates an iframe that covers the whole window. The caller adds it to the page.
   * @param {string} src
   */
  function coveringFrame(src) {
    const frame = Object.assign(document.createElement("iframe"), { src });
    frame.style.cssText =
      "position: fixed; inset: 0; width: 100vw; height: 100vh; border: 0; z-index: 9999";
    return frame;
  }

  /**
   * Shows an advert just after the first move, and removes it a second later.
   * @param {Element} holder The element that contains the advert, which is hidden at first.
   * @param {() => void} show Makes the advert visible.
   */
  function showBriefly(holder, show) {
    document.body.append(holder);
    afterNextMove(() => {
      setTimeout(show, 5);
      setTimeout(() => holder.remove(), 1000);
    });
  }

  if (hasQuirk("modal-ad")) {
    const dialog = document.createElement("dialog");
    dialog.append(coveringFrame("/advert"));
    showBriefly(dialog, () => dialog.showModal());
  }

  if (hasQuirk("shadow-ad")) {
    const host = document.createElement("div");
    const frame = host.attachShadow({ mode: "closed" }).appendChild(coveringFrame("/advert"));
    frame.style.pointerEvents = "auto";
    frame.hidden = true;
    showBriefly(host, () => frame.removeAttribute("hidden"));
  }

  if (hasQuirk("redirect")) afterNextMove(() => setTimeout(() => location.assign("/advert"), 5));
  if (hasQuirk("consent-frame")) document.body.append(coveringFrame("/consent"));
  if (hasQuirk("ad-on-result") && document.body.dataset.arrival === "won") {
    document.body.append(coveringFrame("/advert"));
  }

  if (hasQuirk("popup"))
    document.addEventListener("mousedown", () => open("/advert"), { once: true });

  if (hasQuirk("iframe-ad")) {
    const advert = Object.assign(document.createElement("iframe"), { src: "/advert" });
    document.body.append(advert);
    // The advert first covers the page for 1.5 s, and slides across it after the next move. The
    // slide is an animation, so a bot cannot detect it with a MutationObserver.
    const slideIn = () => advert.animate({ left: ["100vw", "0"] }, 1000);
    afterNextMove(() => {
      advert.style.left = "0";
      setTimeout(() => {
        advert.style.left = "";
        afterNextMove(slideIn);
      }, 1500);
    });
  }

  /**
   * Calls `action` at the third move on this page, unless it has already run in this browser.
   * @param {string} storageKey The key under which localStorage remembers that it has run.
   * @param {() => void} action
   */
  function onceAtThirdMove(storageKey, action) {
    let moves = 0;
    document.addEventListener("mouseup", () => {
      moves++;
      if (moves !== 3 || localStorage.getItem(storageKey)) return;
      localStorage.setItem(storageKey, "done");
      action();
    });
  }

  if (hasQuirk("reload")) onceAtThirdMove("reloaded", () => location.reload());
  if (hasQuirk("goes-back")) {
    const goBack = () => {
      history.back();
      // Going back takes a moment, and a quick press of Done would cancel it. So delay that press.
      const delay = (/** @type {SubmitEvent} */ event) => {
        event.preventDefault();
        setTimeout(() => event.submitter?.click(), 1000);
      };
      addEventListener("submit", delay, { once: true });
    };
    if (sessionStorage.getItem("won")) onceAtThirdMove("went-back", goBack);
    if (document.body.dataset.arrival === "won") sessionStorage.setItem("won", "yes");
  }

  if (hasQuirk("one-input")) {
    /**
     * Whether the page ignores real presses (true) or presses made by script (false). The first
     * press decides this: the page ignores that press, and all others of its kind.
     * @type {boolean | undefined}
     */
    let ignoresRealPresses;
    const filter = (/** @type {Event} */ event) => {
      ignoresRealPresses ??= event.isTrusted;
      if (event.isTrusted === ignoresRealPresses) event.stopPropagation();
    };
    addEventListener("mousedown", filter, { capture: true });
  }

  if (hasQuirk("consent") && !localStorage.getItem("consent")) {
    // The dialog appears after 1.5 s or at the fifth press, whichever comes first.
    setTimeout(askConsent, 1500);
    let presses = 0;
    document.addEventListener("mousedown", () => {
      presses++;
      if (presses === 5) setTimeout(askConsent);
    });
  }
})();
