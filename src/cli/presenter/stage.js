// Puts the demo's player, which draws a solver's scenes, over the puzzle site's page.
//
// The player covers the window, but its left part is transparent. This script moves and zooms the
// site's own board into that part, and tells the player where the board is, so that it can draw the
// solver's guesses onto it. show.rs injects this script and calls it.

/**
 * Returns an object whose `open` method starts the player.
 * @param {ReturnType<typeof sitePage>} page the bot's helpers for reading and restyling the site
 */
// biome-ignore lint/correctness/noUnusedVariables: show.rs calls it
function demoStage(page) {
  /** The margin around the site's board, in pixels. */
  const GAP = 8;
  /** The share of the player's width that is transparent, for the site's board. */
  const SITE_SHARE = 0.42;
  const MIN_ZOOM = 0.2;
  const root = document.documentElement;
  const game = page.game();
  /** The element that contains the player. */
  const host = document.createElement("div");
  let isZoomed = true;

  /** Tells the player's styles, through CSS variables, where the site's board is. */
  function publishBoardPosition() {
    const cells = page.cells().map((cell) => cell.getBoundingClientRect());
    const frame = host.getBoundingClientRect();
    const first = cells.at(0) ?? frame;
    const last = cells.at(-1) ?? frame;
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

  /** Lays out the player and the site's board from scratch, for the window's current size. */
  function arrange() {
    // The player is hidden while the space that the site's fixed bars leave free is measured.
    page.restoreStyles();
    host.style.cssText = "display: none";
    page.unclip();
    const { left, top, right, bottom } = page.freeBox();
    host.style.cssText = `position: fixed; z-index: 4000; left: ${left}px; top: ${top}px;
      width: ${right - left}px; height: ${bottom - top}px`;

    if (game?.parentElement) {
      const room = {
        left: left + GAP,
        top: top + GAP,
        width: (right - left) * SITE_SHARE - 2 * GAP,
        height: bottom - top - 2 * GAP,
      };
      moveColumn(game.parentElement, room);
      if (isZoomed) zoomBoard(game, room);
    }
    publishBoardPosition();
  }

  /**
   * Sets the page's margins so that the column with the board spans `room` from left to right. The
   * site centres its board and its messages in that column, so they all move with it.
   * @param {HTMLElement} column
   * @param {Area} room
   */
  function moveColumn(column, room) {
    const box = column.getBoundingClientRect();
    const leftMargin = room.left - box.left - scrollX;
    const rightMargin = box.width - room.width - leftMargin;
    page.restyle(root, { position: "relative", margin: `0 ${rightMargin}px 0 ${leftMargin}px` });
  }

  /**
   * Scales the board so that it fills `room` together with the site's verdict, and centres them.
   * @param {HTMLElement} board
   * @param {Area} room
   */
  function zoomBoard(board, room) {
    // The site's borders around the board would not grow with it, so they are hidden.
    for (let box = board.parentElement; box && box !== root; box = box.parentElement) {
      page.restyle(box, { borderColor: "transparent" });
    }
    page.restyle(board, { transform: "none", transformOrigin: "0 0", left: "0" });

    const box = board.getBoundingClientRect();
    const visible = [...page.verdicts(), board]
      .map((element) => element.getBoundingClientRect())
      .filter(({ height }) => height > 0);
    const contentTop = Math.min(...visible.map(({ top }) => top));
    const contentBottom = Math.max(...visible.map(({ bottom }) => bottom));
    const verdictHeight = contentBottom - contentTop - box.height;
    const heightForBoard = room.height - verdictHeight;
    const zoom = Math.max(MIN_ZOOM, Math.min(room.width / box.width, heightForBoard / box.height));

    const shiftRight = Math.round(room.left + (room.width - box.width * zoom) / 2 - box.left);
    board.style.transform = `translateX(${shiftRight}px) scale(${zoom})`;
    // A transform does not affect the layout, so a margin makes room for the larger board.
    board.style.marginBottom = `${box.height * (zoom - 1)}px`;

    // Scrolling can only move the content up. To move it down, the whole page is offset.
    const shiftDown = room.top + (heightForBoard - box.height * zoom) / 2 - contentTop - scrollY;
    root.style.top = `${Math.max(0, shiftDown)}px`;
    scrollTo({ top: Math.max(0, -shiftDown), behavior: "instant" });
  }

  return {
    /**
     * Starts the player, and stores the methods that the bot calls in `window.lightupDemo`.
     * @param {string} html the player's markup
     * @param {Talk} talk the board and the scenes to show
     * @param {PlayerMode} mode
     */
    async open(html, talk, mode) {
      host.dataset.lightupBot = "";
      root.append(host);
      arrange();
      addEventListener("resize", arrange);
      addEventListener("scroll", publishBoardPosition);

      const chapters = [storyChapter("", talk)];
      const firstFrame = mode.driven ? 1 : talk.story.scenes.length;
      /** @type {View} */
      let view = { frame: `${firstFrame}` };
      /** @param {View} patch */
      const change = (patch) => {
        view = { ...view, ...patch };
        publishBoardPosition();
        player.render(chapters, view);
      };
      const player = createPlayer(host, html, change, mode);
      change({});

      window.lightupDemo = {
        ...player,
        /** Puts the site's board back to its own size. */
        unzoom() {
          isZoomed = false;
          arrange();
        },
        /** Removes the player, and restores the site's layout. */
        close() {
          player.close();
          removeEventListener("resize", arrange);
          removeEventListener("scroll", publishBoardPosition);
          host.remove();
          page.restoreStyles();
          delete window.lightupDemo;
        },
      };
      await page.nextFrame();
    },
  };
}
