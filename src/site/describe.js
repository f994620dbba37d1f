// Says what the page has where the bot expected something else, so that a message can tell its
// reader which selector to set.

/** @param {ReturnType<typeof sitePage>} page */
// biome-ignore lint/correctness/noUnusedVariables: describe.rs calls it
function describePage(page) {
  const BUTTONS = "button, input:is([type=submit], [type=button]), [role=button]";
  const board = page.board() ?? page.likelyBoard() ?? null;

  /** A selector that finds an element. @param {Element} element @returns {string} */
  function selectorOf(element) {
    if (element.id) return `#${CSS.escape(element.id)}`;
    const name = element.getAttribute("name");
    if (name) return `${element.localName}[name=${CSS.escape(name)}]`;
    const own = [element.localName, ...[...element.classList].slice(0, 3)]
      .map(CSS.escape)
      .join(".");
    const parent = element.parentElement;
    return parent && element !== document.body ? `${selectorOf(parent)} > ${own}` : own;
  }

  /** @param {Element} element */
  function ownText(element) {
    if (element instanceof HTMLInputElement) return element.value;
    if (element instanceof HTMLIFrameElement) return element.contentDocument?.body?.innerText ?? "";
    if (element.matches(BUTTONS)) return element.textContent ?? "";
    const texts = [...element.childNodes].filter((node) => node instanceof Text);
    return texts.map((text) => text.data).join(" ");
  }

  /** @param {Element} element */
  function describe(element) {
    const text = ownText(element).trim().replace(/\s+/g, " ").slice(0, 60);
    return `\`${selectorOf(element)}\`${text && ` ("${text}")`}`;
  }

  /** The elements on show that have text of their own. @param {Element} within */
  const texts = (within) =>
    [...within.querySelectorAll("*")].filter(
      (element) => !board?.contains(element) && ownText(element).trim() && page.shows(element),
    );

  /** Nearest to the board first. @param {Element[]} elements */
  function nearest(elements) {
    const box = (board ?? document.body).getBoundingClientRect();
    const distance = (/** @type {Element} */ element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const across = Math.max(0, left - box.right, box.left - right);
      return 10 * across + Math.max(0, top - box.bottom, box.top - bottom);
    };
    return elements.sort((a, b) => distance(a) - distance(b));
  }

  /** The outermost element that holds this one and not the board. @param {Element} element */
  function apartFromBoard(element) {
    let outer = element;
    while (outer.parentElement && !outer.parentElement.contains(board)) outer = outer.parentElement;
    return outer;
  }

  /** A dialog may use any element for a button. @param {Element} dialog */
  function buttonsOf(dialog) {
    const buttons = [...dialog.querySelectorAll(BUTTONS)].filter(page.shows);
    return buttons.length ? buttons : texts(dialog);
  }

  /** @param {number} x @param {number} y */
  const topmost = (x, y) => document.elementFromPoint(x, y) ?? document.documentElement;
  const form = () => board?.closest("form") ?? document.body;
  const plainTexts = () => texts(document.body).filter((element) => !element.matches(BUTTONS));

  /** What could be meant, of each kind of thing that a selector finds. */
  const candidates = {
    board: () => (board ? [board] : [...(page.game()?.children ?? [])]),
    buttons: () => [...form().querySelectorAll(BUTTONS)],
    fields: () =>
      [...form().querySelectorAll("input, select")].filter((field) => !field.matches(BUTTONS)),
    texts: () => nearest(plainTexts()).slice(0, 6),
    dialog: () => buttonsOf(apartFromBoard(topmost(innerWidth / 2, innerHeight / 2))),
  };

  /** What lies over a point of the board. @param {number} x @param {number} y */
  function coverAt(x, y) {
    const top = topmost(x, y);
    if (board?.contains(top)) return null;
    const cover = apartFromBoard(top);
    const shares = [0.1, 0.5, 0.9];
    const isWhole = shares.every((across) =>
      shares.every((down) => cover.contains(topmost(across * innerWidth, down * innerHeight))),
    );
    const buttons = buttonsOf(cover).slice(0, 12).map(describe);
    return { name: describe(top instanceof HTMLIFrameElement ? top : cover), isWhole, buttons };
  }

  /** Whether a script or a style sheet failed to arrive. @param {URL} url @param {string} as */
  function isMissing(url, as) {
    if (url.origin === location.origin) {
      const loads = /** @type {PerformanceResourceTiming[]} */ (
        performance.getEntriesByName(url.href)
      );
      return loads.some(({ responseStatus }) => responseStatus === 0 || responseStatus >= 400);
    }
    // Adverts may be blocked without harm, so other hosts count only if there is no board.
    if (board) return false;
    // A page is not told the status of another host's file, but it can ask for the file again.
    // Only `fetch` reports a failed connection in Firefox, and only a preload an error status.
    return new Promise((resolve) => {
      const fail = () => resolve(true);
      const link = Object.assign(document.createElement("link"), { rel: "preload", as, href: url });
      link.onerror = fail;
      link.onload = () => fetch(url, { mode: "no-cors" }).then(() => resolve(false), fail);
      setTimeout(fail, 900);
      document.head.append(link);
    });
  }

  return {
    /** The scripts and styles that did not arrive, each with its host. */
    async missingFiles() {
      const files = page.all("script[src]:not([async]), link[rel=stylesheet][href]");
      const names = files.map(async (file) => {
        const isStyle = file instanceof HTMLLinkElement;
        const url = new URL(isStyle ? file.href : file.src);
        const isLacking = /^https?:/.test(url.href) && isMissing(url, isStyle ? "style" : "script");
        return (await isLacking) ? [url.host + url.pathname] : [];
      });
      return (await Promise.all(names)).flat();
    },

    /** @param {keyof typeof candidates} kind */
    list: (kind) => candidates[kind]().slice(0, 12).map(describe),

    /** @param {number} index */
    coverOfCell(index) {
      const { x, y, width, height } = page.cells()[index].getBoundingClientRect();
      return coverAt(x + width / 2, y + height / 2);
    },

    /** What lies over the middle of the view, if that is all there is to see. */
    coverOfPage() {
      const cover = board && coverAt(innerWidth / 2, innerHeight / 2);
      return cover?.isWhole && !topmost(innerWidth / 2, innerHeight / 2).contains(board)
        ? cover
        : null;
    },

    /** @param {number} index */
    classesOfCell: (index) => page.cells()[index].className,

    /** The first words of a page that has no game. */
    summary: () => `${document.title} ${document.body?.innerText ?? ""}`.slice(0, 150),
  };
}
