// Puts the player over a real game, and fits the site's board and verdict beside it.

/** @param {ReturnType<typeof sitePage>} page */
// biome-ignore lint/correctness/noUnusedVariables: show.rs calls it
function demoStage(page) {
  const GAP = 8;
  /** The share of the player's width that lets the site through. */
  const SITE_SHARE = 0.42;
  const root = document.documentElement;
  const game = page.game();
  const host = document.createElement("div");
  let isZoomed = true;

  /** Tells the player where the site's cells are. */
  function follow() {
    const cells = page.cells().map((cell) => cell.getBoundingClientRect());
    const frame = host.getBoundingClientRect();
    const [first = frame, last = frame] = [cells.at(0), cells.at(-1)];
    const lengths = {
      "site-width": frame.width * SITE_SHARE,
      "board-left": first.left - frame.left,
      "board-top": first.top - frame.top,
      "board-width": last.right - first.left,
      "board-height": last.bottom - first.top,
    };
    for (const [name, length] of Object.entries(lengths)) {
      host.style.setProperty(`--${name}`, `${length}px`);
    }
  }

  function arrange() {
    fit();
    follow();
  }

  function fit() {
    page.restoreStyles();
    host.style.cssText = "display: none";
    page.unclip();
    const { left, top, right, bottom } = page.freeBox();
    host.style.cssText = `position: fixed; z-index: 4000; left: ${left}px; top: ${top}px;
      width: ${right - left}px; height: ${bottom - top}px`;
    if (!game?.parentElement) return;

    // The site centres everything in the board's column, so that column moves and narrows.
    const room = (right - left) * SITE_SHARE - 2 * GAP;
    const column = game.parentElement.getBoundingClientRect();
    const shift = left + GAP - column.left - scrollX;
    const margin = `0 ${column.width - room - shift}px 0 ${shift}px`;
    page.restyle(root, { position: "relative", margin });
    if (!isZoomed) return;

    // The site's frame around the board does not grow with it.
    for (let frame = game.parentElement; frame !== root; frame = frame.parentElement ?? root) {
      page.restyle(frame, { borderColor: "transparent" });
    }
    page.restyle(game, { transform: "none", transformOrigin: "0 0", left: "0" });
    const box = game.getBoundingClientRect();
    const edges = [...page.verdicts(), game]
      .map((element) => element.getBoundingClientRect())
      .filter(({ height }) => height > 0);
    const first = Math.min(...edges.map((edge) => edge.top));
    const others = Math.max(...edges.map((edge) => edge.bottom)) - first - box.height;
    const height = bottom - top - 2 * GAP - others;
    const zoom = Math.max(0.2, Math.min(room / box.width, height / box.height));
    const across = Math.round(left + GAP + (room - box.width * zoom) / 2 - box.left);
    game.style.transform = `translateX(${across}px) scale(${zoom})`;
    game.style.marginBottom = `${box.height * (zoom - 1)}px`;
    // What is too low is scrolled to, and what is too high is moved down to the middle.
    const down = top + GAP + (height - box.height * zoom) / 2 - first - scrollY;
    root.style.top = `${Math.max(0, down)}px`;
    scrollTo({ top: Math.max(0, -down), behavior: "instant" });
  }

  return {
    /** @param {string} html @param {Talk} talk @param {PlayerMode} mode */
    async open(html, talk, mode) {
      host.dataset.lightupBot = "";
      root.append(host);
      arrange();
      addEventListener("resize", arrange);
      addEventListener("scroll", follow);
      const chapters = [storyChapter("", talk)];
      /** @type {View} */
      let view = { frame: `${mode.driven ? 1 : talk.story.scenes.length}` };
      /** @param {View} patch */
      const change = (patch) => {
        view = { ...view, ...patch };
        follow();
        player.render(chapters, view);
      };
      const player = createPlayer(host, html, change, mode);
      change({});
      window.lightupDemo = {
        ...player,
        unzoom() {
          isZoomed = false;
          arrange();
        },
        close() {
          player.close();
          removeEventListener("resize", arrange);
          removeEventListener("scroll", follow);
          host.remove();
          page.restoreStyles();
          delete window.lightupDemo;
        },
      };
      await page.nextFrame();
    },
  };
}
