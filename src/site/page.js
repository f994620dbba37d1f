// Reads and acts on the puzzle site's page. The Rust code in tab.rs calls the methods of the object
// that `sitePage` returns.
//
// The whole script is sent again with every call, because the tab may have loaded a new document in
// between. Anything that must last from one call to the next is kept in `window.lightupBot`.
//
// "Done" is the site's button that submits a solution. The "guard", from guard.js, keeps clicks
// with the real pointer away from the adverts.

/**
 * @param {Selectors} selectors The CSS selectors from selectors.rs.
 * @param {string} token A random text that identifies the current attempt at a game.
 */
// biome-ignore lint/correctness/noUnusedVariables: tab.rs calls it
function sitePage(selectors, token) {
  window.lightupBot ??= { declinedAt: 0, styles: new Map() };
  /** The bot's state for this document. types.d.ts describes its fields. */
  const memory = window.lightupBot;
  const elements = siteElements(selectors);
  const view = siteView(elements, memory.styles);
  const { one, all, shows, board, game, cells, likelyBoard, verdicts } = elements;

  /** Returns whether the game was opened in this document, and no navigation has begun since. */
  const isInGame = () => memory.token === token && !memory.isLeaving;

  /**
   * If a cookie consent dialog is open, presses its next button towards declining and returns true.
   * Declining can take several buttons, so the caller repeats this until it returns false.
   */
  function declineConsent() {
    const PAUSE_BETWEEN_PRESSES_MS = 200;
    // A closed dialog stays in the DOM, and may leave a small button that reopens it. So a dialog
    // counts as open only if a decline button is rendered, or if it covers the viewport's centre.
    const button = selectors.decline.flatMap(all).find(shows);
    const isDialogAtCentre = () =>
      document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.closest(selectors.consent);
    if (!button && !isDialogAtCentre()) return false;

    if (Date.now() - memory.declinedAt > PAUSE_BETWEEN_PRESSES_MS) {
      memory.declinedAt = Date.now();
      button?.click();
    }
    return true;
  }

  /**
   * Returns the centre of a cell, or null if that point is covered or outside the viewport.
   * @param {Element} cell
   */
  function clickablePoint(cell) {
    const box = cell.getBoundingClientRect();
    const x = Math.round(box.left + box.width / 2);
    const y = Math.round(box.top + box.height / 2);
    return cell.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
  }

  /**
   * Scrolls a cell to the top of the uncovered area, so that the rows below it are visible too. If
   * the cell cannot be clicked there, this scrolls it to the centre instead.
   * @param {Element} cell
   */
  async function scrollToCell(cell) {
    const MARGIN = 8;
    const scrollToCentre = () =>
      cell.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    scrollToCentre();
    const distanceFromTop = cell.getBoundingClientRect().top - view.freeBox().top - MARGIN;
    scrollBy({ top: distanceFromTop, behavior: "instant" });
    if (!clickablePoint(cell)) scrollToCentre();
    await view.nextFrame();
  }

  /**
   * Returns those of the given cells that can be clicked now, each with the point to click. If
   * there are none, this scrolls to the first cell and looks again. From here on, the page is kept
   * from navigating away until `release` is called.
   * @param {number[]} indices The indices of the cells, counted row by row.
   */
  async function findTargets(indices) {
    if (!isInGame() || declineConsent()) return [];
    memory.guard?.blockNavigation();
    const allCells = cells();

    function clickableNow() {
      const targets = [];
      for (const index of indices) {
        const point = allCells[index] && clickablePoint(allCells[index]);
        if (point) targets.push({ index, point });
      }
      return targets;
    }

    const targets = clickableNow();
    const firstCell = allCells[indices[0]];
    if (targets.length > 0 || !firstCell) return targets;
    await scrollToCell(firstCell);
    return clickableNow();
  }

  /**
   * Sends `mousedown` and `mouseup` to the white cell at a point. The site ignores `click` events.
   * @param {{ x: number, y: number }} point
   */
  function clickByScript({ x: clientX, y: clientY }) {
    const cell = document.elementFromPoint(clientX, clientY);
    if (!cell?.closest(selectors.white)) return;
    const box = cell.getBoundingClientRect();

    /** @param {string} type @param {{ buttons: number }} state */
    function mouseEvent(type, { buttons }) {
      const options = { bubbles: true, cancelable: true, clientX, clientY, buttons };
      // Set the offsets in advance. To compute them itself, Chrome would lay out the whole page
      // again between the two events, which is slow.
      return Object.defineProperties(new MouseEvent(type, options), {
        offsetX: { value: clientX - box.x },
        offsetY: { value: clientY - box.y },
      });
    }

    cell.dispatchEvent(mouseEvent("mousedown", { buttons: 1 }));
    // The site may have redrawn the board at `mousedown`, and so removed this cell.
    const receiver = cell.isConnected ? cell : document;
    receiver.dispatchEvent(mouseEvent("mouseup", { buttons: 0 }));
  }

  /**
   * Sets the hidden field with which the site asks robots to declare themselves. The field's usual
   * name is always included, so that overriding the selector cannot turn the declaration off.
   */
  function declareRobot() {
    for (const field of [...all(selectors.robot), ...all("input[name=robot]")]) field.value = "1";
  }

  /** Returns whether the page has a robot field that is sent along when Done is pressed. */
  function canDeclareRobot() {
    const SENT_TEXT_FIELD = "input[name]:is([type=hidden], [type=text], :not([type])):enabled";
    const doneForm = one(selectors.done)?.form;
    return all(selectors.robot).some((field) => {
      if (!field.matches(SENT_TEXT_FIELD) || !field.form) return false;
      // A result page has no Done button, and then any form will do.
      return !doneForm || field.form === doneForm;
    });
  }

  /**
   * Returns whether the page seems to ask its visitor to prove that they are human.
   * @param {number} status The page's HTTP status.
   */
  function isChallenge(status) {
    const CLOUDFLARE_TITLE = "Just a moment...";
    const CAPTCHA = "[type=checkbox], [id*=captcha i], [src*=captcha i], iframe[src*=challenge i]";
    if (one(selectors.challenge) || document.title === CLOUDFLARE_TITLE) return true;
    return status === 403 && Boolean(one(CAPTCHA));
  }

  /** Returns the error code if this is the browser's own page about a failed load, or else null. */
  function loadError() {
    const { protocol, pathname, searchParams } = new URL(document.documentURI);
    if (protocol === "chrome-error:") {
      return window.loadTimeDataRaw?.errorCode?.replace("net::", "") || "the connection failed";
    }

    // Firefox's error pages have an address such as `about:neterror?e=dnsNotFound`.
    if (protocol !== "about:" || !searchParams.has("e")) return null;
    const details =
      pathname === "certerror"
        ? document.getFailedCertSecurityInfo?.()
        : document.getNetErrorInfo?.();
    return [searchParams.get("e"), details?.errorCodeString].filter(Boolean).join(": ");
  }

  /** Returns the board that the server sent, as `WIDTHxHEIGHT:CELLS`, such as `3x3:d2cB`. */
  function sentBoard() {
    const width = one(selectors.width)?.value;
    const height = one(selectors.height)?.value;
    return `${width}x${height}:${window.task ?? "?"}`;
  }

  /** Returns the dates in the list on a daily, weekly or monthly page. */
  function offeredDates() {
    const options = one(selectors.date)?.querySelectorAll("option") ?? [];
    return [...options].map((option) => option.value);
  }

  return {
    // The scripts that build on this one, such as screenshot.js, use these helpers too.
    selectors,
    memory,
    ...elements,
    ...view,

    /**
     * Returns a snapshot of the page. `PageState` in tab.rs describes its fields. This also turns
     * the guard off, declares the robot, and takes one step towards declining a consent dialog.
     */
    state() {
      memory.guard?.stop();
      declareRobot();
      const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
        performance.getEntriesByType("navigation")
      );
      const status = arrival?.responseStatus ?? 0;
      const isParsed = document.readyState !== "loading";
      const isBuilt = Boolean(board()?.childElementCount);
      const hasUnrecognisedBoard = !isBuilt && Boolean(likelyBoard());
      return {
        sameDocument: memory.token === token,
        // A page from the history that reloads itself no longer has the type "back_forward". It is
        // still recognised, because the tab can go forward from it.
        fromHistory: arrival?.type === "back_forward" || Boolean(window.navigation?.canGoForward),
        blockedNavigation: memory.guard?.takeBlockedAddress() ?? null,
        leaving: Boolean(memory.isLeaving),
        parsed: isParsed,
        loaded: document.readyState === "complete",
        loadError: isParsed ? loadError() : null,
        status,
        challenge: isChallenge(status),
        consent: declineConsent(),
        hasGame: Boolean(game()) || hasUnrecognisedBoard,
        // A spinner has no child elements, whereas a board has its cells.
        gameIsEmpty: !hasUnrecognisedBoard && !game()?.querySelector(":scope * *"),
        html: isBuilt ? document.documentElement.outerHTML : null,
        sentBoard: sentBoard(),
        puzzleId: one(selectors.puzzle_id)?.textContent ?? null,
        date: one(selectors.date)?.value ?? null,
        dates: offeredDates(),
        isOwn: Boolean(document.querySelector("meta[name=lightup-own-board]")),
        hasDone: Boolean(one(selectors.done)),
        hasRobot: canDeclareRobot(),
        success: Boolean(one(selectors.success)),
        solvedFlag: one(selectors.solved_flag)?.value === "1",
        message: verdicts().find((line) => line.innerText.trim())?.innerText ?? "",
      };
    },

    /**
     * Marks this document as the game's, so that the bot notices when another replaces it, and
     * creates the guard that keeps presses on the board. This also turns off the site's auto-submit
     * setting, which would press Done at the last lamp.
     */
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
        // Without storage, auto-submit may stay on. The bot can handle that.
      }
    },

    /**
     * Prepares clicks with the real pointer, and turns the guard on. Returns the cells that can be
     * clicked now, and the element from which the pointer's moves are to be measured.
     * @param {number[]} indices The indices of the cells, counted row by row.
     * @param {number} limit The most cells to return.
     */
    async aim(indices, limit) {
      memory.guard?.stop();
      const targets = (await findTargets(indices)).slice(0, limit);
      const origin = targets.length > 0 ? memory.guard?.start() : null;
      // The origin is 2x2 pixels, so its centre is one pixel from its corner.
      const corner = origin?.getBoundingClientRect() ?? { x: 0, y: 0 };
      return { targets, origin, originCentre: { x: corner.x + 1, y: corner.y + 1 } };
    },

    /**
     * Clicks by script on those of the given cells that can be clicked now, and returns them.
     * @param {number[]} indices The indices of the cells, counted row by row.
     */
    async press(indices) {
      const targets = await findTargets(indices);
      for (const target of targets) clickByScript(target.point);
      return targets;
    },

    /**
     * Presses a button of the game's form. Returns false if the button is missing, or if the tab
     * has left the game.
     * @param {"done" | "new_puzzle" | "date_button"} key The key of the button's selector.
     */
    submit(key) {
      const button = isInGame() ? one(selectors[key]) : null;
      this.release();
      declareRobot();
      button?.click();
      return Boolean(button);
    },

    /**
     * Submits a new POST form, in the way that the site's own form asks for a puzzle by its ID.
     * @param {string} action The path to post to.
     * @param {Record<string, string>} fields
     */
    post(action, fields) {
      const form = Object.assign(document.createElement("form"), { method: "post", action });
      for (const [name, value] of Object.entries(fields)) {
        form.append(
          Object.assign(document.createElement("input"), { type: "hidden", name, value }),
        );
      }
      // Mark this document, so that the bot can tell it from the response. `attach` has not marked
      // it if it is a page without a game.
      memory.token = token;
      document.body.appendChild(form).submit();
      return true;
    },

    /**
     * Selects a date in the page's list, and asks for its puzzle. Returns false if that fails.
     * @param {string} date
     */
    chooseDate(date) {
      const list = one(selectors.date);
      if (list) list.value = date;
      return this.submit("date_button");
    },

    /**
     * Returns whether the selector with this key finds an element.
     * @param {Exclude<keyof Selectors, "decline">} key
     */
    has: (key) => Boolean(one(selectors[key])),

    /** Returns whether the bot has tried to decline a consent dialog in this document. */
    hasDeclined: () => memory.declinedAt > 0,

    /** Returns whether this browser has every feature that the guard needs to be fully reliable. */
    canGuard: () => CSS.supports("interactivity", "inert") && Boolean(window.navigation),

    /** Turns the guard off and allows navigation, so that the page behaves normally again. */
    release() {
      memory.guard?.stop();
      memory.guard?.allowNavigation();
    },

    /**
     * Returns whether a cell can be clicked, after scrolling to it if necessary.
     * @param {number} index
     */
    canReach: async (index) => (await findTargets([index])).length > 0,
  };
}
