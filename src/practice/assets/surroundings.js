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

  function askConsent() {
    if (byId("snigel-cmp-framework")) return;
    document.body.append(
      /** @type {HTMLTemplateElement} */ (byId("consent")).content.cloneNode(true),
    );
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

  if (quirk("popup")) document.addEventListener("mousedown", () => open("/advert"), { once: true });

  if (quirk("iframe-ad")) {
    const advert = Object.assign(document.createElement("iframe"), { src: "/advert" });
    document.body.append(advert);
    const afterNextMove = (/** @type {() => void} */ action) =>
      document.addEventListener("mouseup", action, { once: true });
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

  if (quirk("reload") && !sessionStorage.getItem("reloaded")) {
    let moves = 0;
    document.addEventListener("mouseup", () => {
      if (++moves !== 3) return;
      sessionStorage.setItem("reloaded", "yes");
      location.reload();
    });
  }

  if (quirk("consent") && !localStorage.getItem("consent")) {
    setTimeout(askConsent, 1500);
    let moves = 0;
    document.addEventListener("mousedown", () => ++moves === 5 && setTimeout(askConsent));
  }
})();
