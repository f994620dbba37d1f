// The demo's stage: it makes room for the panel, fits the board beside it, and moves the pointer.
// Like page.js it is sent with each call, so what must last is kept in `window.lightupDemo`.

/** @param {ReturnType<typeof sitePage>} page */
// biome-ignore lint/correctness/noUnusedVariables: show.rs calls it
function demoStage(page) {
  const one = (/** @type {string} */ selector) =>
    /** @type {HTMLElement} */ (document.querySelector(selector));
  const game = one(page.names.game);
  const GAP = 14;

  /** An element of the demo's own, which the page's styles cannot reach into. @param {Element} parent @param {string} css */
  function island(parent, css) {
    const host = parent.appendChild(document.createElement("div"));
    host.dataset.lightupBot = "";
    const root = host.attachShadow({ mode: "open" });
    root.appendChild(document.createElement("style")).textContent = css;
    return { host, root };
  }

  /** Puts the panel on the right, and scales the board to fill the rest. @param {DemoState} state */
  function arrange({ panelHost, gameStyle, zoomed }) {
    panelHost.style.cssText = "display: none";
    const free = page.freeBox();
    const [width, height] = [
      Math.max(300, Math.round(innerWidth * 0.31)),
      free.bottom - free.top - 2 * GAP,
    ];
    const panelLeft = free.right - GAP - width;
    panelHost.style.cssText =
      `position: fixed; z-index: 4000; left: ${panelLeft}px; top: ${free.top + GAP}px; width: ${width}px; ` +
      `height: ${height}px; font-size: ${Math.min(width / 25, height / 33, Math.sqrt((width * height) / 960))}px`;
    document.documentElement.style.paddingRight = `${free.right - panelLeft}px`;
    page.unclip();
    game.style.cssText = gameStyle;
    if (!zoomed) return;

    Object.assign(game.style, {
      transform: "none",
      transformOrigin: "0 0",
      left: "0",
      marginBottom: "0",
    });
    const box = game.getBoundingClientRect();
    const [done, verdict] = [one(page.names.done), page.verdicts()[0]];
    const above = verdict ? box.top - verdict.getBoundingClientRect().top : 0;
    const below = Math.max(
      0,
      ((done ?? one(page.names.info))?.getBoundingClientRect().bottom ?? 0) - box.bottom,
    );
    const left = Math.max(
      free.left + GAP,
      Math.min(game.parentElement?.getBoundingClientRect().left ?? 0, panelLeft / 3),
    );
    const room = panelLeft - GAP - left;
    const zoom = Math.max(0.2, Math.min(room / box.width, (height - above - below) / box.height));
    const shift = Math.round(left + (room - box.width * zoom) / 2 - box.left);
    game.style.transform = `translateX(${shift}px) scale(${zoom})`;
    game.style.marginBottom = `${box.height * (zoom - 1)}px`;
    if (done) {
      done.style.translate = "";
      done.style.translate = `${Math.min(0, panelLeft - GAP - done.getBoundingClientRect().right)}px`;
    }
    scrollBy({
      left: -scrollX,
      top: game.getBoundingClientRect().top - above - free.top - GAP,
      behavior: "instant",
    });
  }

  const state = window.lightupDemo;

  return {
    /** @param {{ css: string, html: string }} assets @param {number} width @param {CurvePoint[]} curve */
    async open({ css, html }, width, curve) {
      if (state) return;
      const panel = island(document.body, css);
      const parts = new DOMParser().parseFromString(html, "text/html");
      const overlay = island(game, css);
      const pointer = island(document.body, css);
      for (const [{ root }, id] of /** @type {const} */ ([
        [panel, "panel"],
        [overlay, "overlay"],
        [pointer, "pointer"],
      ])) {
        root.append(
          /** @type {Node} */ (parts.getElementById("shapes")?.cloneNode(true)),
          /** @type {Node} */ (parts.getElementById(id)),
        );
      }
      overlay.host.style.cssText =
        "position: absolute; top: 0; left: 0; z-index: 200; pointer-events: none";
      pointer.host.style.cssText =
        "position: absolute; z-index: 3900; pointer-events: none; visibility: hidden";
      /** @type {DemoState} */
      const fresh = {
        panel: panel.root,
        panelHost: panel.host,
        overlay: overlay.root,
        pointer: pointer.host,
        gameStyle: game.style.cssText,
        zoomed: true,
        width,
        curve,
        paused: false,
        controls: [],
      };
      window.lightupDemo = fresh;
      demoPanel(fresh).listen();
      addEventListener("resize", () => arrange(fresh));
      arrange(fresh);
      await page.nextFrame();
    },

    unzoom() {
      if (state) arrange(Object.assign(state, { zoomed: false }));
    },

    /** @param {Scene} scene @param {[string, string]} explained */
    draw(scene, explained) {
      if (!state) return;
      if (scene.pack) state.pointer.style.visibility = "hidden";
      demoPanel(state).draw(scene, explained);
      demoOverlay(state, page.cells()).draw(scene);
    },

    /** Moves the pointer `share` of the way to a cell, or to Done. @param {Pos?} to @param {number} share @param {number} ms */
    point(to, share, ms) {
      const target = to && state ? page.cells()[to[0] * state.width + to[1]] : one(page.names.done);
      if (!state || !target) return;
      const { style } = state.pointer;
      const box = target.getBoundingClientRect();
      const goal = [box.left + box.width * 0.6 + scrollX, box.top + box.height * 0.6 + scrollY];
      const [left, top] = [style.left, style.top].map((from, axis) =>
        from ? parseFloat(from) * (1 - share) + goal[axis] * share : goal[axis],
      );
      Object.assign(style, {
        visibility: "visible",
        transition: `left ${ms}ms, top ${ms}ms`,
        left: `${left}px`,
        top: `${top}px`,
      });
    },

    /** The presenter's next control. */
    control: () => state?.controls.shift() ?? (state?.paused ? "wait" : "play"),
  };
}
