// What surrounds the game: adverts, the consent dialog and the hall of fame.
(() => {
  const byId = (/** @type {string} */ id) =>
    /** @type {HTMLElement} */ (document.getElementById(id));
  const quirk = (/** @type {string} */ name) =>
    document.body.dataset.quirks?.split(" ").includes(name);
  const report = (/** @type {string} */ event) => navigator.sendBeacon(`/event/${event}`);

  for (const advert of document.querySelectorAll(".advert")) {
    advert.addEventListener("mousedown", () => report("ad-click"));
  }

  byId("hallOfFame")?.addEventListener("submit", (event) => {
    event.preventDefault();
    report("hall-of-fame");
    byId("hallOfFame").textContent = "The practice site keeps no scores, but well played.";
  });

  const template = (/** @type {string} */ id) =>
    /** @type {HTMLTemplateElement} */ (byId(id)).content.cloneNode(true);

  // The real site complains if its advert is hidden, or cannot be pressed.
  setTimeout(() => {
    const bar = byId("bannerTop");
    const isBlocked =
      bar &&
      (!bar.checkVisibility({ opacityProperty: true }) ||
        getComputedStyle(bar).pointerEvents === "none");
    if (isBlocked || quirk("ad-block-notice"))
      byId("ajaxResponse").append(template("adBlockNotice"));
  }, 200);

  function askConsent() {
    if (byId("snigel-cmp-framework")) return;
    document.body.append(template("consent"));
    const close = () => {
      localStorage.setItem("consent", "answered");
      byId("snigel-cmp-framework").hidden = true;
    };
    // All of the dialog's backdrop accepts, so that any stray click is caught.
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

  /** A frame that fills the window. @param {string} src */
  function cover(src) {
    const frame = Object.assign(document.createElement("iframe"), { src });
    frame.style.cssText =
      "position: fixed; inset: 0; width: 100vw; height: 100vh; border: 0; z-index: 9999";
    return frame;
  }

  /** Shows an advert for a while, after the first move. @param {Element} holder @param {() => void} show */
  function showBriefly(holder, show) {
    document.body.append(holder);
    afterNextMove(() => {
      setTimeout(show, 5);
      setTimeout(() => holder.remove(), 1000);
    });
  }

  if (quirk("modal-ad")) {
    const dialog = document.createElement("dialog");
    dialog.append(cover("/advert"));
    showBriefly(dialog, () => dialog.showModal());
  }

  if (quirk("shadow-ad")) {
    const host = document.createElement("div");
    const frame = host.attachShadow({ mode: "closed" }).appendChild(cover("/advert"));
    frame.style.pointerEvents = "auto";
    frame.hidden = true;
    showBriefly(host, () => frame.removeAttribute("hidden"));
  }

  if (quirk("redirect")) afterNextMove(() => setTimeout(() => location.assign("/advert"), 5));
  if (quirk("consent-frame")) document.body.append(cover("/consent"));
  if (quirk("ad-on-result") && document.body.dataset.arrival === "won") {
    document.body.append(cover("/advert"));
  }

  if (quirk("popup")) document.addEventListener("mousedown", () => open("/advert"), { once: true });

  if (quirk("iframe-ad")) {
    const advert = Object.assign(document.createElement("iframe"), { src: "/advert" });
    document.body.append(advert);
    // An animation changes nothing in the DOM, so no observer hears of it.
    const slideIn = () => advert.animate({ left: ["100vw", "0"] }, 1000);
    afterNextMove(() => {
      advert.style.left = "0";
      setTimeout(() => {
        advert.style.left = "";
        afterNextMove(slideIn);
      }, 1500);
    });
  }

  /** Acts at the third move, once in this browser. @param {string} name @param {() => void} act */
  function onceAtThirdMove(name, act) {
    let moves = 0;
    document.addEventListener("mouseup", () => {
      if (++moves !== 3 || localStorage.getItem(name)) return;
      localStorage.setItem(name, "done");
      act();
    });
  }

  if (quirk("reload")) onceAtThirdMove("reloaded", () => location.reload());
  if (quirk("goes-back")) {
    const goBack = () => {
      history.back();
      // A quick Done would overtake that, so it waits.
      const delay = (/** @type {SubmitEvent} */ event) => {
        event.preventDefault();
        setTimeout(() => event.submitter?.click(), 1000);
      };
      addEventListener("submit", delay, { once: true });
    };
    if (sessionStorage.getItem("won")) onceAtThirdMove("went-back", goBack);
    if (document.body.dataset.arrival === "won") sessionStorage.setItem("won", "yes");
  }

  if (quirk("one-input")) {
    /** @type {boolean | undefined} */
    let ignoresRealPresses;
    const filter = (/** @type {Event} */ event) => {
      ignoresRealPresses ??= event.isTrusted;
      if (event.isTrusted === ignoresRealPresses) event.stopPropagation();
    };
    addEventListener("mousedown", filter, { capture: true });
  }

  if (quirk("consent") && !localStorage.getItem("consent")) {
    setTimeout(askConsent, 1500);
    let moves = 0;
    document.addEventListener("mousedown", () => ++moves === 5 && setTimeout(askConsent));
  }
})();
