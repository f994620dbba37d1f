// Finds the elements of the puzzle site's page: the board, its cells and the verdict. The functions
// here only read the page. page.js builds on them.

/** @param {Selectors} selectors The CSS selectors from selectors.rs. */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function siteElements(selectors) {
  /**
   * Returns the first element that matches, or null. Most callers want a form field, so the result
   * has that type.
   * @param {string} selector
   */
  function one(selector) {
    return /** @type {HTMLInputElement?} */ (document.querySelector(selector));
  }

  /**
   * Returns all elements that match, as an array.
   * @param {string} selector
   */
  function all(selector) {
    return /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
  }

  /**
   * Returns whether an element is rendered. It may still be covered, or outside the viewport.
   * @param {Element} element
   */
  function shows(element) {
    const { width, height } = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    return width > 0 && height > 0 && style.visibility === "visible" && style.opacity !== "0";
  }

  /** Returns the element whose children are the cells, or null until the site has built it. */
  const board = () => one(selectors.board);

  /** Returns the container in which the site builds the board. */
  const game = () => one(selectors.game) ?? board()?.parentElement;

  /** Returns the board's cells, row by row. The site positions each by its `top` and `left`. */
  function cells() {
    const children = /** @type {HTMLElement[]} */ ([...(board()?.children ?? [])]);
    const positioned = children
      .filter((child) => child.matches(selectors.white) || child.matches(selectors.black))
      .map((cell) => ({
        cell,
        top: parseFloat(cell.style.top),
        left: parseFloat(cell.style.left),
      }));
    positioned.sort((a, b) => a.top - b.top || a.left - b.left);
    return positioned.map(({ cell }) => cell);
  }

  /**
   * Returns an element that looks like a board, for when the board's selector finds nothing. Such
   * an element has at least as many children as the smallest board has cells, and they are
   * positioned.
   */
  function likelyBoard() {
    const SMALLEST_CELL_COUNT = 7 * 7;
    const SAMPLE_INDEX = 24;
    return all(`body :has(> :nth-child(${SMALLEST_CELL_COUNT}))`).find((candidate) => {
      const sample = candidate.children[SAMPLE_INDEX];
      return sample instanceof HTMLElement && sample.style.top && sample.style.left;
    });
  }

  /** Returns the rendered elements in which the site says whether a solution is right. */
  const verdicts = () => [...all(selectors.verdict), ...all(selectors.success)].filter(shows);

  return { one, all, shows, board, game, cells, likelyBoard, verdicts };
}
