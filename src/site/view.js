// Controls what part of the puzzle site's page is visible: finds the area that the fixed advert
// bars leave uncovered, and temporarily restyles the page to bring the board into that area.
// page.js builds on this file.

/**
 * @param {ReturnType<typeof siteElements>} elements
 * @param {Map<HTMLElement, string>} originalStyles The inline style that each restyled element had
 *   before. The map lasts as long as the document, so a later call can restore the styles.
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function siteView(elements, originalStyles) {
  const { all, shows, board, game, verdicts } = elements;

  /** Resolves after the next frame, by when a scroll has been drawn and its events have fired. */
  function nextFrame() {
    const HIDDEN_WINDOW_TIMEOUT_MS = 100;
    return new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      // A hidden window draws no frames, so do not wait for one forever.
      setTimeout(resolve, HIDDEN_WINDOW_TIMEOUT_MS);
    });
  }

  /** @param {Box} box */
  function area(box) {
    return Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
  }

  /** Returns the rendered elements that do not scroll with the page, apart from the game's own. */
  function fixedBars() {
    const container = game() ?? null;
    return all("body *").filter(
      (element) =>
        !container?.contains(element) &&
        /fixed|sticky/.test(getComputedStyle(element).position) &&
        shows(element) &&
        !element.contains(container),
    );
  }

  /**
   * Returns the largest part of `box` that lies entirely on one side of `bar`.
   * @param {Box} box
   * @param {Box} bar
   */
  function largestPartBeside(box, bar) {
    const below = { ...box, top: Math.max(box.top, Math.ceil(bar.bottom)) };
    const above = { ...box, bottom: Math.min(box.bottom, Math.floor(bar.top)) };
    const toTheRight = { ...box, left: Math.max(box.left, Math.ceil(bar.right)) };
    const toTheLeft = { ...box, right: Math.min(box.right, Math.floor(bar.left)) };
    return [below, above, toTheRight, toTheLeft].reduce((largest, part) =>
      area(part) > area(largest) ? part : largest,
    );
  }

  /**
   * Returns the part of the viewport that no fixed bar covers.
   * @returns {Box}
   */
  function freeBox() {
    const SMALLEST_USEFUL_AREA = 100 * 100;
    const root = document.documentElement;
    let free = {
      left: 0,
      top: 0,
      right: Math.min(innerWidth, root.clientWidth),
      bottom: Math.min(innerHeight, root.clientHeight),
    };
    for (const bar of fixedBars()) {
      const remaining = largestPartBeside(free, bar.getBoundingClientRect());
      // Ignore an element that covers almost everything, because nothing could avoid it.
      if (area(remaining) > SMALLEST_USEFUL_AREA) free = remaining;
    }
    return free;
  }

  /**
   * Changes an element's inline style, until `restoreStyles` is called.
   * @param {HTMLElement} element
   * @param {object} style
   */
  function restyle(element, style) {
    if (!originalStyles.has(element)) originalStyles.set(element, element.style.cssText);
    Object.assign(element.style, style);
  }

  /** Undoes every call of `restyle`. */
  function restoreStyles() {
    for (const [element, style] of originalStyles) element.style.cssText = style;
    originalStyles.clear();
  }

  /**
   * Hides the page's scrollbars, and stops the board's ancestors from clipping the board.
   *
   * The two must go together. The site's `body` is one viewport high, and it starts to clip its
   * content as soon as the root element has an `overflow` of its own.
   */
  function unclip() {
    for (let ancestor = game()?.parentElement; ancestor; ancestor = ancestor.parentElement) {
      const isRoot = ancestor === document.documentElement;
      restyle(ancestor, { overflow: isRoot ? "hidden" : "visible" });
    }
  }

  /**
   * Scrolls the whole board into view for a user who is watching, with the verdict if there is one.
   * A board that is a little too tall is scaled down, until `restoreBoardSize` is called. A board
   * that is much too tall is left as it is.
   */
  async function showWholeBoard() {
    const SMALLEST_SCALE = 0.6;
    const MARGIN = 4;
    const container = game();
    const grid = board();
    if (!container || !grid) return;

    const free = freeBox();
    const boardBox = grid.getBoundingClientRect();
    const verdictTops = verdicts().map((line) => line.getBoundingClientRect().top);
    const contentTop = Math.min(boardBox.top, ...verdictTops);
    const isAlreadyInView = contentTop >= free.top && boardBox.bottom <= free.bottom;
    if (isAlreadyInView) return;

    const verdictHeight = boardBox.top - contentTop;
    const heightForBoard = free.bottom - free.top - 2 * MARGIN - verdictHeight;
    const scale = heightForBoard / boardBox.height;
    if (scale < SMALLEST_SCALE) return;
    if (scale < 1) {
      restyle(container, { scale });
      // Scaling has moved the board's top edge. Move it back to just below the verdict.
      const shift = boardBox.top - grid.getBoundingClientRect().top;
      restyle(container, { translate: `0 ${shift}px` });
    }

    const contentCentre = (contentTop + grid.getBoundingClientRect().bottom) / 2;
    const freeCentre = (free.top + free.bottom) / 2;
    scrollBy({ top: contentCentre - freeCentre, behavior: "instant" });
    await nextFrame();
  }

  /** Undoes the scaling of `showWholeBoard`. */
  function restoreBoardSize() {
    const container = game();
    if (container && originalStyles.has(container)) {
      restyle(container, { scale: "", translate: "" });
    }
  }

  return { nextFrame, freeBox, restyle, restoreStyles, unclip, showWholeBoard, restoreBoardSize };
}
