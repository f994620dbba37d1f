// Moves the page under its fixed adverts, so that screenshot.rs can take it piece by piece.
// All lengths are device pixels, so that the pieces meet exactly at any scale.

/** @param {ReturnType<typeof sitePage>} page */
// biome-ignore lint/correctness/noUnusedVariables: screenshot.rs calls it
function screenshotPage(page) {
  const root = document.documentElement;
  const MARGIN = 16;

  /** @param {Element} element */
  function* textNodes(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = /** @type {Text} */ (walker.currentNode);
      yield text;
    }
  }

  /** The boxes of a part of a text, which is narrower than its element. @param {Text} text */
  function boxesOf(text, start = 0, end = text.length) {
    const range = document.createRange();
    range.setStart(text, start);
    range.setEnd(text, end);
    return [...range.getClientRects()];
  }

  /**
   * The place and the colour of each word on show. A shorter one than three letters or digits may
   * have too few strokes to be found in a picture.
   * @param {Text} text
   */
  function wordsOf(text) {
    const element = text.parentElement;
    if (!element || !page.shows(element)) return [];
    const colour = getComputedStyle(element).color.match(/^rgba?\((\d+), (\d+), (\d+)/);
    if (!colour) return [];
    return [...text.data.matchAll(/[\p{L}\p{N}]{3,}/gu)]
      .flatMap(({ index, 0: word }) => boxesOf(text, index, index + word.length))
      .filter(({ width }) => width > 0)
      .map((box) => ({ place: around([box], 0), colour: colour.slice(1).map(Number) }));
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
      const verdict = page.verdicts().flatMap((line) => [...textNodes(line)]);
      const info = page.all(page.selectors.info).flatMap((line) => [...textNodes(line)]);
      const texts = [...verdict, ...info].flatMap((text) => boxesOf(text));
      // A dated puzzle is named by its list of dates, whose text has no box of its own.
      const parts = [...page.all(page.selectors.board), ...page.all(page.selectors.date)];
      const boxes = parts.flatMap((part) => [...part.getClientRects()]);
      const cells = page.cells().map((cell) => {
        const { left, top, width } = cell.getBoundingClientRect();
        // No digit or lamp reaches into a corner.
        const corner = [left, top].map((side) =>
          Math.floor((side + 0.16 * width) * devicePixelRatio),
        );
        return { corner, classes: cell.className, isWhite: cell.matches(page.selectors.white) };
      });
      return {
        subject: around([...boxes, ...texts], MARGIN),
        free: around([page.freeBox()], -2),
        cells,
        verdict: verdict.flatMap(wordsOf),
        info: info.flatMap(wordsOf),
      };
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
