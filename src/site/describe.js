// When a CSS selector finds nothing, this script describes the elements that the page has instead.
// describe.rs puts the description into the error message, so that the user can correct the selector.

/** @param {ReturnType<typeof sitePage>} page The helpers from page.js. */
// biome-ignore lint/correctness/noUnusedVariables: describe.rs calls it
function describePage(page) {
  const BUTTONS = "button, input:is([type=submit], [type=button]), [role=button]";
  /** The most elements that one list describes. */
  const MAX_LISTED = 12;
  /** The most texts that one list describes, since a page has many. */
  const MAX_LISTED_TEXTS = 6;
  const board = page.board() ?? page.likelyBoard() ?? null;

  /**
   * Returns a CSS selector for an element: its ID, its name, or else a path of tags and classes.
   * @param {Element} element
   * @returns {string}
   */
  function selectorOf(element) {
    const MAX_CLASSES = 3;
    if (element.id) return `#${CSS.escape(element.id)}`;
    const name = element.getAttribute("name");
    if (name) return `${element.localName}[name=${CSS.escape(name)}]`;

    const classes = [...element.classList].slice(0, MAX_CLASSES);
    const tagAndClasses = [element.localName, ...classes].map(CSS.escape).join(".");
    const parent = element.parentElement;
    if (!parent || element === document.body) return tagAndClasses;
    return `${selectorOf(parent)} > ${tagAndClasses}`;
  }

  /**
   * Returns the text of a field, a frame or a button. For any other element, this returns only the
   * text directly inside it, without that of its child elements.
   * @param {Element} element
   */
  function ownText(element) {
    if (element instanceof HTMLInputElement) return element.value;
    if (element instanceof HTMLIFrameElement) return element.contentDocument?.body?.innerText ?? "";
    if (element.matches(BUTTONS)) return element.textContent ?? "";
    const textNodes = [...element.childNodes].filter((node) => node instanceof Text);
    return textNodes.map((node) => node.data).join(" ");
  }

  /**
   * Describes an element by its selector and the start of its text, such as `#btnReady` ("Done").
   * @param {Element} element
   */
  function describe(element) {
    const MAX_TEXT_LENGTH = 60;
    const selector = `\`${selectorOf(element)}\``;
    const text = ownText(element).trim().replace(/\s+/g, " ").slice(0, MAX_TEXT_LENGTH);
    return text ? `${selector} ("${text}")` : selector;
  }

  /**
   * Returns the rendered elements in `container` that have text of their own, except on the board.
   * @param {Element} container
   */
  function elementsWithText(container) {
    return [...container.querySelectorAll("*")].filter(
      (element) => !board?.contains(element) && ownText(element).trim() && page.shows(element),
    );
  }

  /**
   * Sorts elements by their distance from the board, nearest first.
   * @param {Element[]} elements
   */
  function sortByDistanceFromBoard(elements) {
    // The game's own texts are above and below the board, whereas menus and adverts are beside it.
    const SIDEWAYS_PENALTY = 10;
    const boardBox = (board ?? document.body).getBoundingClientRect();

    /** @param {Element} element */
    function distance(element) {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const horizontalGap = Math.max(0, left - boardBox.right, boardBox.left - right);
      const verticalGap = Math.max(0, top - boardBox.bottom, boardBox.top - bottom);
      return SIDEWAYS_PENALTY * horizontalGap + verticalGap;
    }

    return elements.sort((a, b) => distance(a) - distance(b));
  }

  /**
   * Returns the outermost ancestor of `element` that does not contain the board. For a part of a
   * dialog or an advert, that is the whole dialog or advert.
   * @param {Element} element
   */
  function outermostWithoutBoard(element) {
    let outer = element;
    while (outer.parentElement && !outer.parentElement.contains(board)) outer = outer.parentElement;
    return outer;
  }

  /**
   * Returns a dialog's buttons. If it has no real buttons, any element with text may serve as one.
   * @param {Element} dialog
   */
  function buttonsOf(dialog) {
    const buttons = [...dialog.querySelectorAll(BUTTONS)].filter(page.shows);
    return buttons.length > 0 ? buttons : elementsWithText(dialog);
  }

  /** @param {number} x @param {number} y */
  const topmostAt = (x, y) => document.elementFromPoint(x, y) ?? document.documentElement;
  const topmostAtCentre = () => topmostAt(innerWidth / 2, innerHeight / 2);
  const gameForm = () => board?.closest("form") ?? document.body;

  /** For each kind of missing element, a function that returns the page's elements of that kind. */
  const candidates = {
    board: () => (board ? [board] : [...(page.game()?.children ?? [])]),
    buttons: () => [...gameForm().querySelectorAll(BUTTONS)],
    fields: () =>
      [...gameForm().querySelectorAll("input, select")].filter((field) => !field.matches(BUTTONS)),
    texts() {
      const texts = elementsWithText(document.body).filter((element) => !element.matches(BUTTONS));
      return sortByDistanceFromBoard(texts).slice(0, MAX_LISTED_TEXTS);
    },
    dialog: () => buttonsOf(outermostWithoutBoard(topmostAtCentre())),
  };

  /**
   * Returns whether `cover` is on top at nine points that are spread over the viewport.
   * @param {Element} cover
   */
  function coversViewport(cover) {
    const FRACTIONS = [0.1, 0.5, 0.9];
    for (const across of FRACTIONS) {
      for (const down of FRACTIONS) {
        if (!cover.contains(topmostAt(across * innerWidth, down * innerHeight))) return false;
      }
    }
    return true;
  }

  /**
   * Describes the element that is on top at a point, or returns null if that is the board. `Cover`
   * in describe.rs documents the result.
   * @param {number} x
   * @param {number} y
   */
  function coverAt(x, y) {
    const topmost = topmostAt(x, y);
    if (board?.contains(topmost)) return null;
    const cover = outermostWithoutBoard(topmost);
    return {
      name: describe(topmost instanceof HTMLIFrameElement ? topmost : cover),
      isWhole: coversViewport(cover),
      buttons: buttonsOf(cover).slice(0, MAX_LISTED).map(describe),
    };
  }

  /**
   * Resolves to true if the page's script or style sheet at `url` failed to load.
   * @param {URL} url
   * @param {"script" | "style"} kind
   */
  async function hasFailedToLoad(url, kind) {
    if (!/^https?:/.test(url.href)) return false;
    if (url.origin === location.origin) {
      const loads = /** @type {PerformanceResourceTiming[]} */ (
        performance.getEntriesByName(url.href)
      );
      return loads.some(({ responseStatus }) => responseStatus === 0 || responseStatus >= 400);
    }
    // A file from another host may be just a blocked advert, so it matters only if there is no
    // board.
    if (board) return false;
    // The browser hides the status of another host's file from the page, so request it again.
    return failsToLoadAgain(url, kind);
  }

  /**
   * Requests a file from another host, and resolves to true if that fails or takes too long.
   *
   * This takes two requests. Only a preload reveals an error status, and in Firefox only `fetch`
   * reveals a failed connection.
   * @param {URL} url
   * @param {"script" | "style"} kind
   * @returns {Promise<boolean>}
   */
  function failsToLoadAgain(url, kind) {
    const TIMEOUT_MS = 900;
    return new Promise((resolve) => {
      const reportFailure = () => resolve(true);
      const reportSuccess = () => resolve(false);
      const preload = document.createElement("link");
      Object.assign(preload, { rel: "preload", as: kind, href: url });
      preload.onerror = reportFailure;
      preload.onload = () => fetch(url, { mode: "no-cors" }).then(reportSuccess, reportFailure);
      setTimeout(reportFailure, TIMEOUT_MS);
      document.head.append(preload);
    });
  }

  return {
    /** Returns the host and path of each script and style sheet that failed to load. */
    async missingFiles() {
      const files = page.all("script[src]:not([async]), link[rel=stylesheet][href]");
      const checks = files.map(async (file) => {
        const isStyle = file instanceof HTMLLinkElement;
        const url = new URL(isStyle ? file.href : file.src);
        return { url, isMissing: await hasFailedToLoad(url, isStyle ? "style" : "script") };
      });
      const missing = (await Promise.all(checks)).filter((check) => check.isMissing);
      return missing.map(({ url }) => url.host + url.pathname);
    },

    /**
     * Describes the page's elements of one kind.
     * @param {keyof typeof candidates} kind
     */
    list: (kind) => candidates[kind]().slice(0, MAX_LISTED).map(describe),

    /**
     * Describes the element that covers a cell, or returns null if nothing does.
     * @param {number} index The cell's index, counted row by row.
     */
    coverOfCell(index) {
      const { x, y, width, height } = page.cells()[index].getBoundingClientRect();
      return coverAt(x + width / 2, y + height / 2);
    },

    /** Describes the element that covers the whole viewport, or returns null if nothing does. */
    coverOfPage() {
      // An ancestor of the board is only the page's background, and covers nothing.
      if (!board || topmostAtCentre().contains(board)) return null;
      const cover = coverAt(innerWidth / 2, innerHeight / 2);
      return cover?.isWhole ? cover : null;
    },

    /** @param {number} index The cell's index, counted row by row. */
    classesOfCell: (index) => page.cells()[index].className,

    /** Returns the page's title and the start of its text. */
    summary() {
      const MAX_LENGTH = 150;
      return `${document.title} ${document.body?.innerText ?? ""}`.slice(0, MAX_LENGTH);
    },
  };
}
