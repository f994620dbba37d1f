// Helps screenshot.rs to capture a board that is larger than the window or partly under fixed
// adverts. `measure` reports where everything is, `shift` moves the page so that each part can be
// captured in turn, and `restore` undoes that.
//
// All lengths that go to or come from Rust are in device pixels, so that the captured parts meet
// exactly at any display scale.

/** @param {ReturnType<typeof sitePage>} page The helpers from page.js. */
// biome-ignore lint/correctness/noUnusedVariables: screenshot.rs calls it
function screenshotPage(page) {
  const root = document.documentElement;
  /** The space around the content in the screenshot, in CSS pixels. */
  const MARGIN = 16;
  /** The safety distance from the edges of the uncovered area, in CSS pixels. */
  const INSET = 2;

  /**
   * Returns all text nodes inside an element.
   * @param {Element} element
   */
  function textNodesOf(element) {
    const nodes = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
    return nodes;
  }

  /**
   * Returns the rectangles that the characters from `start` to `end` occupy, one for each line.
   * They are tighter than the box of the text's element.
   * @param {Text} text
   */
  function boxesOf(text, start = 0, end = text.length) {
    const range = document.createRange();
    range.setStart(text, start);
    range.setEnd(text, end);
    return [...range.getClientRects()];
  }

  /**
   * Returns the place and the colour of each visible word in a text node. Words of one or two
   * characters are skipped, because they may have too few pixels to be found in the screenshot.
   * @param {Text} text
   */
  function wordsOf(text) {
    const WORD = /[\p{L}\p{N}]{3,}/gu;
    const element = text.parentElement;
    if (!element || !page.shows(element)) return [];
    const rgb = getComputedStyle(element).color.match(/^rgba?\((\d+), (\d+), (\d+)/);
    if (!rgb) return [];
    const colour = rgb.slice(1).map(Number);

    const words = [];
    for (const match of text.data.matchAll(WORD)) {
      for (const box of boxesOf(text, match.index, match.index + match[0].length)) {
        if (box.width > 0) words.push({ place: boundingBox([box]), colour });
      }
    }
    return words;
  }

  /**
   * Returns the smallest box that contains all `boxes`, converted from CSS pixels to device pixels.
   * @param {Box[]} boxes
   * @param {number} margin CSS pixels to add on each side. A negative margin shrinks the box.
   */
  function boundingBox(boxes, margin = 0) {
    const toDevicePixels = (/** @type {number} */ length) => Math.round(length * devicePixelRatio);
    return {
      left: Math.min(...boxes.map((box) => toDevicePixels(box.left - margin))),
      top: Math.min(...boxes.map((box) => toDevicePixels(box.top - margin))),
      right: Math.max(...boxes.map((box) => toDevicePixels(box.right + margin))),
      bottom: Math.max(...boxes.map((box) => toDevicePixels(box.bottom + margin))),
    };
  }

  /**
   * Returns a cell's kind, and a point at which the screenshot shows the cell's background. The
   * point is near the top left corner, which no digit or lamp reaches.
   * @param {Element} cell
   */
  function sampleOf(cell) {
    const { left, top, width } = cell.getBoundingClientRect();
    const distanceFromEdge = 0.16 * width;
    const x = Math.floor((left + distanceFromEdge) * devicePixelRatio);
    const y = Math.floor((top + distanceFromEdge) * devicePixelRatio);
    return { corner: [x, y], classes: cell.className, isWhite: cell.matches(page.selectors.white) };
  }

  return {
    /**
     * Prepares the page for `shift`, and returns the positions of the board, the verdict and the
     * line that names the puzzle. `Layout` in layout.rs documents the result.
     */
    measure() {
      page.memory.scroll = { left: scrollX, top: scrollY };
      page.unclip();
      // The page is moved with `position`, because scrolling cannot go past the document's edges.
      page.restyle(root, { position: "relative", left: 0, top: 0 });
      scrollTo({ left: 0, top: 0, behavior: "instant" });

      const verdictTexts = page.verdicts().flatMap(textNodesOf);
      const infoTexts = page.all(page.selectors.info).flatMap(textNodesOf);
      const textBoxes = [...verdictTexts, ...infoTexts].flatMap((text) => boxesOf(text));
      // A daily, weekly or monthly puzzle is named by a drop-down list of dates. The text in such a
      // list has no box of its own, so the whole list is included.
      const elements = [...page.all(page.selectors.board), ...page.all(page.selectors.date)];
      const elementBoxes = elements.flatMap((element) => [...element.getClientRects()]);

      return {
        subject: boundingBox([...elementBoxes, ...textBoxes], MARGIN),
        free: boundingBox([page.freeBox()], -INSET),
        cells: page.cells().map(sampleOf),
        verdict: verdictTexts.flatMap(wordsOf),
        info: infoTexts.flatMap(wordsOf),
      };
    },

    /**
     * Moves the page by `x` and `y` from where `measure` found it. Fixed adverts do not move.
     * @param {number} x
     * @param {number} y
     */
    async shift(x, y) {
      page.restyle(root, { left: `${x / devicePixelRatio}px`, top: `${y / devicePixelRatio}px` });
      scrollTo({ left: 0, top: 0, behavior: "instant" });
      await page.nextFrame();
    },

    /** Restores the styles and the scroll position that the page had before `measure`. */
    restore() {
      page.restoreStyles();
      const { left, top } = page.memory.scroll ?? { left: scrollX, top: scrollY };
      scrollTo({ left, top, behavior: "instant" });
    },
  };
}
