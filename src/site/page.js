// Reads and acts on the site's page. This is the body of a WebDriver script, sent whole with
// each call, since any call may find a new document. `names` comes from selectors.rs.

/** @param {Names} names */
// biome-ignore lint/correctness/noUnusedVariables: tab.rs calls it
function sitePage(names) {
  const one = (/** @type {string} */ selector) =>
    /** @type {HTMLInputElement?} */ (document.querySelector(selector));
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);

  window.lightupBot ??= { attached: false, guarding: false, declinedAt: 0 };
  /** What the bot remembers about this document. */
  const memory = window.lightupBot;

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
    const button = names.decline.flatMap(all).find(shows);
    if (
      !button &&
      !document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.closest(names.consent)
    )
      return false;
    if (Date.now() - memory.declinedAt > 200) {
      memory.declinedAt = Date.now();
      button?.click();
    }
    return true;
  }

  /** While clicks are under way, swallows any that land off the board: on a late dialog, say. */
  function installGuard() {
    let pressedOnCell = false;
    /** @param {Event} event */
    const guard = (event) => {
      const target = /** @type {Element} */ (event.target);
      if (!memory.guarding || target.closest?.("[data-lightup-bot]")) return;
      const onCell = Boolean(target.closest?.(names.cells));
      if (event.type === "mousedown") pressedOnCell = onCell;
      // The page must see the end of a press that it saw begin, or the move is drawn and not made.
      if (onCell || (event.type === "mouseup" && pressedOnCell)) return;
      event.stopImmediatePropagation();
      // Cancelling a pointer event would suppress the mouse events that are counted above.
      if (!event.type.startsWith("pointer")) event.preventDefault();
    };
    const presses = [
      "pointerdown",
      "pointerup",
      "mousedown",
      "mouseup",
      "click",
      "auxclick",
      "contextmenu",
    ];
    for (const type of presses) window.addEventListener(type, guard, true);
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
    const game = one(names.game);
    for (const element of all(`body *:not(${names.game} *)`)) {
      if (
        !/fixed|sticky/.test(getComputedStyle(element).position) ||
        !shows(element) ||
        element.contains(game)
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
    return all(names.cells)
      .map((cell) => ({ cell, at: place(cell) }))
      .sort((a, b) => a.at - b.at)
      .map(({ cell }) => cell);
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
    if (!memory.attached || declineConsent()) return [];
    const board = cells();
    const find = () =>
      indices.flatMap((index) => {
        const point = board[index] && reach(board[index]);
        return point ? [{ index, point }] : [];
      });
    const found = find();
    if (found.length || !board[indices[0]]) return found;
    await bringIntoReach(board[indices[0]]);
    return find();
  }

  /** Lets the board spill out of any box that would clip or scroll it. */
  function unclip() {
    for (
      let box = one(names.game)?.parentElement;
      box && box !== document.body;
      box = box.parentElement
    ) {
      box.style.overflow = "visible";
    }
  }

  function declare() {
    for (const field of all(names.robot)) field.value = "1";
  }

  const verdicts = () => all(names.verdict).filter(shows);

  return {
    names,
    cells,
    freeBox,
    unclip,
    nextFrame,
    verdicts,

    /** Everything that the bot wants to know, at one moment. */
    state() {
      memory.guarding = false;
      declare();
      const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
        performance.getEntriesByType("navigation")
      );
      const board = one(names.board);
      return {
        sameDocument: memory.attached,
        parsed: document.readyState !== "loading",
        loaded: document.readyState === "complete",
        errorPage: /^(chrome-error|about):/.test(document.documentURI),
        status: arrival?.responseStatus ?? 0,
        consent: declineConsent(),
        hasGame: Boolean(one(names.game)),
        boardHtml: board?.childElementCount ? board.outerHTML : null,
        puzzleId: one(names.puzzleId)?.textContent ?? null,
        date: one(names.date)?.value ?? null,
        hasDone: Boolean(one(names.done)),
        hasRobot: Boolean(one(names.robot)),
        success: Boolean(one(names.success)),
        solvedFlag: one(names.solvedFlag)?.value === "1",
        message:
          (verdicts().find((line) => line.innerText.trim()) ?? one(names.response))?.innerText ??
          "",
      };
    },

    /** Marks this document as the game's, so that a navigation shows, and turns auto-submit off. */
    attach() {
      if (!memory.attached) installGuard();
      memory.attached = true;
      const autoSubmit = one(names.autoSubmit);
      if (autoSubmit?.checked) autoSubmit.click();
      try {
        localStorage.setItem(names.autoSubmitKey, "false");
      } catch {
        // Without storage the page may press Done first, which the bot copes with.
      }
    },

    /** Readies up to `most` cells for the real pointer. @param {number[]} indices @param {number} most */
    async aim(indices, most) {
      memory.guarding = false;
      const targets = (await reachable(indices)).slice(0, most);
      memory.guarding = targets.length > 0;
      return targets;
    },

    /** Presses the cells in reach with mouse events from script. @param {number[]} indices @param {string} side */
    async press(indices, side) {
      const targets = await reachable(indices);
      const [button, buttons] = side === "right" ? [2, 2] : [0, 1];
      for (const {
        point: [clientX, clientY],
      } of targets) {
        const cell = document.elementFromPoint(clientX, clientY);
        if (!cell?.closest(names.cells)) continue;
        const event = { bubbles: true, cancelable: true, clientX, clientY, button };
        cell.dispatchEvent(new MouseEvent("mousedown", { ...event, buttons }));
        (cell.isConnected ? cell : document).dispatchEvent(new MouseEvent("mouseup", event));
      }
      return targets;
    },

    /** Presses a button of the game's form, if it is there. @param {"done" | "newPuzzle"} name */
    submit(name) {
      const button = memory.attached ? one(names[name]) : null;
      memory.guarding = false;
      declare();
      button?.click();
      return Boolean(button);
    },

    /** The part of the document that holds the verdict, the board and the puzzle's ID. */
    subject() {
      unclip();
      const words = [...verdicts(), ...all(names.info).filter(shows)].map((element) => {
        const range = document.createRange();
        const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        const lines = [];
        while (text.nextNode()) {
          range.selectNode(text.currentNode);
          lines.push(...range.getClientRects());
        }
        return lines;
      });
      const boxes = [
        ...all(names.board).map((board) => board.getBoundingClientRect()),
        ...words.flat(),
      ];
      const margin = 16;
      return {
        left: Math.max(0, Math.floor(Math.min(...boxes.map((box) => box.left)) + scrollX - margin)),
        top: Math.max(0, Math.floor(Math.min(...boxes.map((box) => box.top)) + scrollY - margin)),
        right: Math.ceil(Math.max(...boxes.map((box) => box.right)) + scrollX + margin),
        bottom: Math.ceil(Math.max(...boxes.map((box) => box.bottom)) + scrollY + margin),
      };
    },

    /** Scrolls as much of `wanted` as fits out from under the adverts. @param {Box} wanted */
    async frame(wanted) {
      const free = freeBox();
      const shift = (
        /** @type {number} */ from,
        /** @type {number} */ to,
        /** @type {number} */ start,
        /** @type {number} */ end,
      ) => (from < start || to > end ? from - start : 0);
      const left = shift(wanted.left - scrollX, wanted.right - scrollX, free.left, free.right);
      const top = shift(wanted.top - scrollY, wanted.bottom - scrollY, free.top, free.bottom);
      if (left || top) {
        // Without room to scroll into, the document's last rows and columns would stay covered.
        memory.room ??= document.body.appendChild(document.createElement("div"));
        const [width, height] = [
          wanted.right + innerWidth - free.right,
          wanted.bottom + innerHeight - free.bottom,
        ];
        memory.room.style.cssText = `position: absolute; top: 0; left: 0; width: ${width}px; height: ${height}px; visibility: hidden`;
        scrollBy({ left, top, behavior: "instant" });
        await nextFrame();
      }
      return {
        free: freeBox(),
        scroll: [Math.round(scrollX), Math.round(scrollY)],
        width: innerWidth,
      };
    },
  };
}
