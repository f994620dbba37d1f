// Puts the player over a real game, and fits the site's board, buttons and verdict beside it.

/** @param {ReturnType<typeof sitePage>} page */
// biome-ignore lint/correctness/noUnusedVariables: show.rs calls it
function demoStage(page) {
  const GAP = 8;
  /** The share of the player's width that lets the site through, as in player.css. */
  const SITE_SHARE = 0.42;
  const root = document.documentElement;
  const game = page.game();
  const host = document.createElement("div");
  let isZoomed = true;

  function arrange() {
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

    page.restyle(game, { transform: "none", transformOrigin: "0 0", left: "0" });
    const box = game.getBoundingClientRect();
    const controls = page.all("input, button").filter((it) => game.closest("form")?.contains(it));
    const edges = [...controls, ...page.verdicts(), ...page.all(page.selectors.info), game]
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
    /** @param {string} html @param {Talk} talk @param {PlayerMode & { isOver: boolean }} mode */
    async open(html, talk, mode) {
      host.dataset.lightupBot = "";
      root.append(host);
      arrange();
      addEventListener("resize", arrange);
      const player = createPlayer(host, html, [storyChapter("", talk)], {
        ...mode,
        driven: !mode.isOver,
      });
      if (mode.isOver) player.seek(Infinity);
      window.lightupDemo = {
        ...player,
        unzoom() {
          isZoomed = false;
          arrange();
        },
        close() {
          player.close();
          removeEventListener("resize", arrange);
          host.remove();
          page.restoreStyles();
          delete window.lightupDemo;
        },
      };
      await page.nextFrame();
    },
  };
}
