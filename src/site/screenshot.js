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
      page.unclip();
      page.memory.rootStyle ??= root.style.cssText;
      // Scrolling cannot go past the document's edges, and `position` can, in either direction.
      Object.assign(root.style, { position: "relative", overflow: "hidden", left: 0, top: 0 });
      scrollTo({ left: 0, top: 0, behavior: "instant" });
      const texts = [...page.verdicts(), ...page.all(page.selectors.info)].flatMap(textBoxes);
      const boards = page.all(page.selectors.board).map((board) => board.getBoundingClientRect());
      return [around([...boards, ...texts], MARGIN), around([page.freeBox()], -2)];
    },

    /** @param {number} x @param {number} y */
    async shift(x, y) {
      root.style.left = `${x / devicePixelRatio}px`;
      root.style.top = `${y / devicePixelRatio}px`;
      await page.nextFrame();
    },

    restore() {
      root.style.cssText = page.memory.rootStyle ?? "";
    },
  };
}
