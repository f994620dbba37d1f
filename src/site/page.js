// Reads and acts on the site's page. This is the body of a WebDriver script, sent whole with
// each call, since any call may find a new document. `selectors` comes from selectors.rs.

/** @param {Selectors} selectors @param {string} token Tells this attempt from every other. */
// biome-ignore lint/correctness/noUnusedVariables: tab.rs calls it
function sitePage(selectors, token) {
  const one = (/** @type {string} */ selector) =>
    /** @type {HTMLInputElement?} */ (document.querySelector(selector));
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);

  window.lightupBot ??= { declinedAt: 0, styles: new Map() };
  /** What the bot remembers about this document. */
  const memory = window.lightupBot;
  /** Whether the game was opened in this document, and the page has not begun to leave it. */
  const isInGame = () => memory.token === token && !memory.isLeaving;
  const board = () => one(selectors.board);
  const game = () => one(selectors.game) ?? board()?.parentElement;

  /** @param {Element} element */
  function shows(element) {
    const { width, height } = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    return width > 0 && height > 0 && style.visibility === "visible" && style.opacity !== "0";
  }

  /** Resolves once a scroll has been drawn and its events sent. A hidden window draws nothing. */
  function nextFrame() {
    return new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      setTimeout(resolve, 100);
    });
  }

  /** Takes one step towards declining consent, and says whether a dialog is still up. */
  function declineConsent() {
    // An answered dialog stays in the DOM, and may leave a small button that reopens it.
    const button = selectors.decline.flatMap(all).find(shows);
    if (
      !button &&
      !document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.closest(selectors.consent)
    )
      return false;
    if (Date.now() - memory.declinedAt > 200) {
      memory.declinedAt = Date.now();
      button?.click();
    }
    return true;
  }

  /** The part of the viewport that no fixed bar or rail covers. @returns {Box} */
  function freeBox() {
    const root = document.documentElement;
    let free = {
      left: 0,
      top: 0,
      right: Math.min(innerWidth, root.clientWidth),
      bottom: Math.min(innerHeight, root.clientHeight),
    };
    const area = (/** @type {Box} */ box) =>
      Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
    const place = game() ?? null;
    for (const element of all("body *")) {
      if (
        place?.contains(element) ||
        !/fixed|sticky/.test(getComputedStyle(element).position) ||
        !shows(element) ||
        element.contains(place)
      )
        continue;
      const bar = element.getBoundingClientRect();
      const cuts = [
        { ...free, top: Math.max(free.top, Math.ceil(bar.bottom)) },
        { ...free, bottom: Math.min(free.bottom, Math.floor(bar.top)) },
        { ...free, left: Math.max(free.left, Math.ceil(bar.right)) },
        { ...free, right: Math.min(free.right, Math.floor(bar.left)) },
      ];
      const best = cuts.reduce((a, b) => (area(b) > area(a) ? b : a));
      if (area(best) > 100 * 100) free = best;
    }
    return free;
  }

  /** The cells, row by row. */
  function cells() {
    const place = (/** @type {HTMLElement} */ cell) =>
      parseFloat(cell.style.top) * 1e6 + parseFloat(cell.style.left);
    return /** @type {HTMLElement[]} */ ([...(board()?.children ?? [])])
      .filter((cell) => cell.matches(selectors.white) || cell.matches(selectors.black))
      .map((cell) => ({ cell, at: place(cell) }))
      .sort((a, b) => a.at - b.at)
      .map(({ cell }) => cell);
  }

  /** The element that holds a grid of cells, whatever its name. */
  function likelyBoard() {
    const isPlaced = (/** @type {Element?} */ cell) =>
      cell instanceof HTMLElement && cell.style.top && cell.style.left;
    return all("body :has(> :nth-child(49))").find(({ children }) => isPlaced(children[24]));
  }

  /** The middle of a cell, if a press there would reach it. @param {Element} cell */
  function reach(cell) {
    const box = cell.getBoundingClientRect();
    const [x, y] = [Math.round(box.left + box.width / 2), Math.round(box.top + box.height / 2)];
    return cell.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
  }

  /** Scrolls a cell into reach, near the top so that the rows after it come too. @param {Element} cell */
  async function bringIntoReach(cell) {
    cell.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const top = cell.getBoundingClientRect().top - freeBox().top - 8;
    scrollBy({ top, behavior: "instant" });
    if (!reach(cell))
      cell.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
  }

  /** Scrolls if it must, and finds which of these cells can be pressed now. @param {number[]} indices */
  async function reachable(indices) {
    if (!isInGame() || declineConsent()) return [];
    memory.guard?.holdNavigation(true);
    const grid = cells();
    const find = () =>
      indices.flatMap((index) => {
        const point = grid[index] && reach(grid[index]);
        return point ? [{ index, point }] : [];
      });
    const found = find();
    if (found.length || !grid[indices[0]]) return found;
    await bringIntoReach(grid[indices[0]]);
    return find();
  }

  /** Changes a style until `restoreStyles`. @param {HTMLElement} element @param {object} style */
  function restyle(element, style) {
    if (!memory.styles.has(element)) memory.styles.set(element, element.style.cssText);
    Object.assign(element.style, style);
  }

  function restoreStyles() {
    for (const [element, style] of memory.styles) element.style.cssText = style;
    memory.styles.clear();
  }

  /**
   * Takes the scrollbars away, and lets the board spill out of every box around it. That includes
   * `body`, which is one viewport high, and clips as soon as the root has an `overflow` of its own.
   */
  function unclip() {
    for (let box = game()?.parentElement; box; box = box.parentElement) {
      restyle(box, { overflow: box === document.documentElement ? "hidden" : "visible" });
    }
  }

  /** No setting can keep the site's own field from being set. */
  function declare() {
    for (const field of [...all(selectors.robot), ...all("input[name=robot]")]) field.value = "1";
  }

  /** Whether Done will send a field that declares the robot. */
  function canDeclare() {
    const form = one(selectors.done)?.form;
    return all(selectors.robot).some(
      (field) =>
        field.matches("input[name]:is([type=hidden], [type=text], :not([type])):enabled") &&
        field.form &&
        (!form || field.form === form),
    );
  }

  /** Whether a page that has no game asks its visitor to prove to be human. @param {number} status */
  function isChallenge(status) {
    const question = "[type=checkbox], [id*=captcha i], [src*=captcha i], iframe[src*=challenge i]";
    if (one(selectors.challenge) || document.title === "Just a moment...") return true;
    return status === 403 && Boolean(one(question));
  }

  /** The browser's reason, if this is its own page about a load that failed. */
  function loadError() {
    const { protocol, pathname, searchParams } = new URL(document.documentURI);
    if (protocol === "chrome-error:") {
      return window.loadTimeDataRaw?.errorCode?.replace("net::", "") || "the connection failed";
    }
    if (protocol !== "about:" || !searchParams.has("e")) return null;
    const details =
      pathname === "certerror"
        ? document.getFailedCertSecurityInfo?.()
        : document.getNetErrorInfo?.();
    return [searchParams.get("e"), details?.errorCodeString].filter(Boolean).join(": ");
  }

  const verdicts = () => [...all(selectors.verdict), ...all(selectors.success)].filter(shows);

  return {
    selectors,
    memory,
    all,
    shows,
    board,
    likelyBoard,
    game,
    cells,
    freeBox,
    restyle,
    restoreStyles,
    unclip,
    nextFrame,
    verdicts,

    /** Everything that the bot wants to know, at one moment. */
    state() {
      memory.guard?.stop();
      declare();
      const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
        performance.getEntriesByType("navigation")
      );
      const status = arrival?.responseStatus ?? 0;
      const isParsed = document.readyState !== "loading";
      const isBuilt = Boolean(board()?.childElementCount);
      const hasOtherBoard = !isBuilt && Boolean(likelyBoard());
      return {
        sameDocument: memory.token === token,
        // An old page that has reloaded itself still has the game ahead of it in the history.
        fromHistory: arrival?.type === "back_forward" || Boolean(window.navigation?.canGoForward),
        heldAddress: memory.guard?.takeHeldAddress() ?? null,
        leaving: Boolean(memory.isLeaving),
        parsed: isParsed,
        loaded: document.readyState === "complete",
        loadError: isParsed ? loadError() : null,
        status,
        challenge: isChallenge(status),
        consent: declineConsent(),
        hasGame: Boolean(game()) || hasOtherBoard,
        gameIsEmpty: !hasOtherBoard && !game()?.querySelector(":scope * *"),
        html: isBuilt ? document.documentElement.outerHTML : null,
        sentBoard: `${one(selectors.width)?.value}x${one(selectors.height)?.value}:${window.task ?? "?"}`,
        puzzleId: one(selectors.puzzle_id)?.textContent ?? null,
        date: one(selectors.date)?.value ?? null,
        dates: [...(one(selectors.date)?.querySelectorAll("option") ?? [])].map(
          ({ value }) => value,
        ),
        isOwn: Boolean(document.querySelector("meta[name=lightup-own-board]")),
        hasDone: Boolean(one(selectors.done)),
        hasRobot: canDeclare(),
        success: Boolean(one(selectors.success)),
        solvedFlag: one(selectors.solved_flag)?.value === "1",
        message: verdicts().find((line) => line.innerText.trim())?.innerText ?? "",
      };
    },

    /** Marks this document as the game's, so that a navigation shows, and turns auto-submit off. */
    attach() {
      memory.token = token;
      memory.guard ??= createGuard(selectors);
      addEventListener("beforeunload", () => {
        memory.isLeaving = true;
      });
      const autoSubmit = one(selectors.auto_submit);
      if (autoSubmit?.checked) autoSubmit.click();
      try {
        localStorage.setItem("puzzleSettings.global.auto-submit", "false");
      } catch {
        // Without storage the page may press Done first, which the bot copes with.
      }
    },

    /**
     * Brings the whole board into view, with the verdict if there is one, for a person who watches.
     * A board that is somewhat too large is drawn smaller until `restoreBoardSize`. A much larger
     * one is left to be scrolled.
     */
    async showWholeBoard() {
      const SMALLEST_SCALE = 0.6;
      const MARGIN = 4;
      const [place, grid, free] = [game(), board(), freeBox()];
      if (!place || !grid) return;
      const box = grid.getBoundingClientRect();
      const top = Math.min(box.top, ...verdicts().map((line) => line.getBoundingClientRect().top));
      const room = free.bottom - free.top - 2 * MARGIN - (box.top - top);
      const scale = room / box.height;
      if ((top >= free.top && box.bottom <= free.bottom) || scale < SMALLEST_SCALE) return;
      if (scale < 1) {
        restyle(place, { scale });
        // The board's top edge stays where it was, right below the verdict.
        restyle(place, { translate: `0 ${box.top - grid.getBoundingClientRect().top}px` });
      }
      const offCentre = (top + grid.getBoundingClientRect().bottom - free.top - free.bottom) / 2;
      scrollBy({ top: offCentre, behavior: "instant" });
      await nextFrame();
    },

    restoreBoardSize() {
      const place = game();
      if (place && memory.styles.has(place)) restyle(place, { scale: "", translate: "" });
    },

    /** Readies up to `most` cells for the real pointer. @param {number[]} indices @param {number} most */
    async aim(indices, most) {
      memory.guard?.stop();
      const targets = (await reachable(indices)).slice(0, most);
      const origin = targets.length ? memory.guard?.start() : null;
      const { x, y } = origin?.getBoundingClientRect() ?? { x: 0, y: 0 };
      return { targets, origin, middle: [x + 1, y + 1] };
    },

    /** Presses the cells in reach with mouse events from script. @param {number[]} indices */
    async press(indices) {
      const targets = await reachable(indices);
      for (const {
        point: [clientX, clientY],
      } of targets) {
        const cell = document.elementFromPoint(clientX, clientY);
        if (!cell?.closest(selectors.white)) continue;
        const { x, y } = cell.getBoundingClientRect();
        // To work the offsets out, Chrome would lay the page out again between press and release.
        const event = (/** @type {string} */ type, /** @type {number} */ buttons) =>
          Object.defineProperties(
            new MouseEvent(type, { bubbles: true, cancelable: true, clientX, clientY, buttons }),
            { offsetX: { value: clientX - x }, offsetY: { value: clientY - y } },
          );
        cell.dispatchEvent(event("mousedown", 1));
        (cell.isConnected ? cell : document).dispatchEvent(event("mouseup", 0));
      }
      return targets;
    },

    /** Presses a button of the game's form, if it is there. @param {"done" | "new_puzzle" | "date_button"} key */
    submit(key) {
      const button = isInGame() ? one(selectors[key]) : null;
      this.release();
      declare();
      button?.click();
      return Boolean(button);
    },

    /** Posts `fields` to this site, as its form for one puzzle does. */
    post(/** @type {string} */ action, /** @type {Record<string, string>} */ fields) {
      const form = Object.assign(document.createElement("form"), { method: "post", action });
      for (const [name, value] of Object.entries(fields)) {
        form.append(
          Object.assign(document.createElement("input"), { type: "hidden", name, value }),
        );
      }
      // This may be a notice, in which no game was opened.
      memory.token = token;
      document.body.appendChild(form).submit();
      return true;
    },

    /** @param {string} date */
    chooseDate(date) {
      Object.assign(one(selectors.date) ?? {}, { value: date });
      return this.submit("date_button");
    },

    /** @param {Exclude<keyof Selectors, "decline">} key */
    has: (key) => Boolean(one(selectors[key])),

    hasDeclined: () => memory.declinedAt > 0,

    /** Whether this browser has all that guard.js needs to keep every real press on the board. */
    canGuard: () => CSS.supports("interactivity", "inert") && Boolean(window.navigation),

    /** Lets a person use the page. */
    release() {
      memory.guard?.stop();
      memory.guard?.holdNavigation(false);
    },

    /** Whether the pointer could press this cell. @param {number} index */
    canReach: async (index) => (await reachable([index])).length > 0,
  };
}
