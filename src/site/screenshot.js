// Moves the page under its fixed adverts, so that screenshot.rs can take it piece by piece.
// All lengths are device pixels, so that the pieces meet exactly at any scale.

/** @param {ReturnType<typeof sitePage>} page */
// biome-ignore lint/correctness/noUnusedVariables: screenshot.rs calls it
function screenshotPage(page) {
  const root = document.documentElement;
  const MARGIN = 16;

  /** The boxes of an element's text, which is narrower than the element. @param {Element} element */
  function textBoxes(element) {
    const range = document.createRange();
    const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const boxes = [];
    while (text.nextNode()) {
      range.selectNode(text.currentNode);
      boxes.push(...range.getClientRects());
    }
    return boxes;
  }

  /** The box around `boxes` and a margin. @param {Box[]} boxes @param {number} margin */
  function around(boxes, margin) {
    const pixels = (/** @type {keyof Box} */ side, /** @type {number} */ more) =>
      boxes.map((box) => Math.round((box[side] + more) * devicePixelRatio));
    return {
      left: Math.min(...pixels("left", -margin)),
      top: Math.min(...pixels("top", -margin)),
      right: Math.max(...pixels("right", margin)),
      bottom: Math.max(...pixels("bottom", margin)),
    };
  }

  return {
    /** Where the verdict, the board and the puzzle's ID stand, and what the adverts leave free. */
    measure() {
      page.memory.scroll = [scrollX, scrollY];
      page.unclip();
      // Scrolling cannot go past the document's edges, and `position` can, in either direction.
      page.restyle(root, { position: "relative", left: 0, top: 0 });
      scrollTo({ left: 0, top: 0, behavior: "instant" });
      const texts = [...page.verdicts(), ...page.all(page.selectors.info)].flatMap(textBoxes);
      const boards = page.all(page.selectors.board).map((board) => board.getBoundingClientRect());
      const cells = page.cells().map((cell) => {
        const { left, top, width } = cell.getBoundingClientRect();
        // No digit or lamp reaches into a corner.
        const corner = [left, top].map((side) =>
          Math.floor((side + 0.16 * width) * devicePixelRatio),
        );
        return { corner, classes: cell.className, isWhite: cell.matches(page.selectors.white) };
      });
      const subject = around([...boards, ...texts], MARGIN);
      return { subject, free: around([page.freeBox()], -2), cells };
    },

    /** @param {number} x @param {number} y */
    async shift(x, y) {
      page.restyle(root, { left: `${x / devicePixelRatio}px`, top: `${y / devicePixelRatio}px` });
      scrollTo({ left: 0, top: 0, behavior: "instant" });
      await page.nextFrame();
    },

    restore() {
      page.restoreStyles();
      const [left, top] = page.memory.scroll ?? [scrollX, scrollY];
      scrollTo({ left, top, behavior: "instant" });
    },
  };
}
