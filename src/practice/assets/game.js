// The game: it builds the board, takes moves, saves them, and fills in the form for Done.
(() => {
  /** @typedef {{ id: string, width: number, height: number, task: string }} PracticePuzzle */
  /** @typedef {PracticePuzzle & { marks: number[], began: number, solved: boolean, deck?: string }} Game */

  const PITCH = 18;
  const [EMPTY, LAMP, CROSS] = [0, 1, 2];
  const MARK_CLASSES = ["cell-off", "cell-on icon-lightbulb", "cell-x icon-cancel"];
  const AUTO_SUBMIT = "puzzleSettings.global.auto-submit";

  const byId = (/** @type {string} */ id) =>
    /** @type {HTMLInputElement} */ (document.getElementById(id));
  const field = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (document.getElementsByName(name)[0]);
  const { arrival, deck, quirks = "", other } = document.body.dataset;
  const quirk = (/** @type {string} */ name) => quirks.split(" ").includes(name);
  // Each date has a save of its own.
  const slot = `practice.game.${field("size").value}${field("date") ? `.${field("date").value}` : ""}`;

  // As on the real site, a reload then sends no form again. A result page stays in the history.
  if (field("ready")) history.replaceState(null, "", location.href);
  addEventListener("beforeunload", () => scrollTo(0, 0));

  /** One character a cell: `.`, `B` or a digit. @param {PracticePuzzle} puzzle */
  const expand = (puzzle) =>
    puzzle.task
      .replace(/[a-z]/g, (run) => ".".repeat(run.charCodeAt(0) - 96))
      .padEnd(puzzle.width * puzzle.height, ".");

  /** @param {PracticePuzzle} puzzle @returns {Game} */
  const begin = (puzzle) => ({
    ...puzzle,
    marks: [...expand(puzzle)].map(() => EMPTY),
    began: Date.now(),
    solved: false,
    deck,
  });

  /** As on the real site, an unfinished saved game takes the place of the puzzle that was sent. */
  function chooseGame() {
    const sent = begin({
      id: field("param").value,
      width: Number(field("w").value),
      height: Number(field("h").value),
      task,
    });
    /** @type {Game?} */
    let saved = JSON.parse(localStorage.getItem(slot) ?? "null");
    // The server may have been started again, with other boards.
    if (saved?.deck !== deck) saved = null;
    if (arrival === "afresh") return sent;
    // A result page has no lamps of its own, and draws the saved ones.
    if (saved?.task === sent.task && (!saved.solved || !byId("btnNew"))) return saved;
    if (arrival !== "visit" || saved?.solved) return sent;
    if (saved && byId("btnNew")) return saved;
    if (!other) return sent;
    const [id, width, height, otherTask] = other.split(" ");
    const halfPlayed = begin({ id, width: Number(width), height: Number(height), task: otherTask });
    halfPlayed.marks = [...expand(halfPlayed)].map((kind, index) =>
      kind === "." && index % 7 < 3 ? index % 7 : EMPTY,
    );
    return halfPlayed;
  }

  const game = chooseGame();
  const kinds = [...expand(game)];
  const save = () => localStorage.setItem(slot, JSON.stringify(game));
  /** @type {HTMLElement[]} */
  let cells = [];

  /** The white cells in line with a cell, up to `reach` away. @param {number} index @param {number} reach */
  function* inLine(index, reach) {
    for (const [down, right] of [
      [0, 1],
      [1, 0],
      [0, -1],
      [-1, 0],
    ]) {
      for (let step = 1; step <= reach; step++) {
        const col = (index % game.width) + right * step;
        const at = index + (down * game.width + right) * step;
        if (col < 0 || col >= game.width || kinds[at] !== ".") break;
        yield at;
      }
    }
  }

  /** Redraws the board, and says whether it is solved. */
  function draw() {
    const lit = new Set(
      game.marks.flatMap((mark, index) => (mark === LAMP ? [...inLine(index, Infinity)] : [])),
    );
    let solved = true;
    cells.forEach((cell, index) => {
      let classes = "light-up-task-cell";
      if (kinds[index] === ".") {
        const lamp = game.marks[index] === LAMP;
        solved &&= lamp !== lit.has(index);
        classes = `cell selectable ${MARK_CLASSES[game.marks[index]]}`;
        if (lit.has(index)) classes += lamp ? " lit err" : " lit";
      } else if (kinds[index] === "B") {
        classes += " wall";
      } else {
        const spare =
          [...inLine(index, 1)].filter((at) => game.marks[at] === LAMP).length -
          Number(kinds[index]);
        solved &&= spare === 0;
        if (spare >= 0) classes += spare ? " task-err" : " completed";
      }
      if (quirk("redesign")) classes = classes.replaceAll("cell", "tile");
      if (quirk("renamed")) classes = classes.replace("cell-on", "cell-lamp");
      if (cell.className !== classes) cell.className = classes;
    });
    return solved;
  }

  function build() {
    const [width, height] = [game.width * PITCH + 1, game.height * PITCH + 1];
    const back = document.createElement("div");
    back.className = "board-back";
    back.style.cssText = `position: absolute; top: 5px; left: 5px; width: ${width}px; height: ${height}px; z-index: 100;`;
    back.appendChild(document.createElement("div")).className = "print-helper";
    cells = kinds.map((kind, index) => {
      const cell = back.appendChild(document.createElement("div"));
      const [top, left] = [Math.floor(index / game.width), index % game.width].map(
        (place) => place * PITCH + 1,
      );
      cell.tabIndex = -1;
      cell.style.cssText = `position: absolute; top: ${top}px; left: ${left}px; width: 15px; height: 15px;`;
      cell.textContent = /\d/.test(kind) ? kind : "";
      return cell;
    });
    draw();
    byId("game").replaceChildren(back);
    fit();
  }

  /** Enlarges a small board, by a transform as on the real site, in steps that keep cells on whole pixels. */
  function fit() {
    const [width, height] = [game.width * PITCH + 1, game.height * PITCH + 1];
    const room = Math.min(
      byId("puzzleContainerOverflowDiv").clientWidth / (width + 10),
      (innerHeight - 330) / (height + 10),
    );
    const zoom = Math.max(1, Math.min(3, Math.floor(room * PITCH) / PITCH));
    const [spillX, spillY] = [width, height].map((side) => (side + 10) * (zoom - 1));
    byId("game").style.cssText =
      `width: ${width + 10}px; height: ${height + 10}px; transform: scale(${zoom}); ` +
      `left: ${-Math.round(spillX / 2)}px; margin-bottom: ${spillY}px;`;
  }

  let isTouched = false;
  byId("game").addEventListener("pointerdown", (event) => {
    isTouched = event.pointerType === "touch";
  });

  /** @param {number} mark @param {boolean} secondary */
  function nextMark(mark, secondary) {
    if (isTouched || quirk("rotate")) return (mark + (secondary ? 2 : 1)) % 3;
    const wanted = secondary ? CROSS : LAMP;
    return mark === wanted ? EMPTY : wanted;
  }

  /** The move that the button's release will make. A scroll in between cancels it. @type {(() => void)?} */
  let pending = null;
  let presses = 0;
  byId("game").addEventListener("contextmenu", (event) => event.preventDefault());
  byId("game").addEventListener("mousedown", (event) => {
    const index = cells.indexOf(
      /** @type {HTMLElement} */ (document.elementFromPoint(event.clientX, event.clientY)),
    );
    if (kinds[index] !== "." || !field("ready") || (quirk("lossy") && ++presses % 13 === 0)) return;
    const scrolled = scrollY;
    pending = () => {
      if (scrollY !== scrolled) return;
      game.marks[index] = nextMark(game.marks[index], event.button === 2);
      game.solved = false;
      save();
      if (draw() && (byId("auto-submit").checked || quirk("auto-submit"))) field("ready").click();
    };
  });
  document.addEventListener("mouseup", () => {
    pending?.();
    pending = null;
  });

  byId("puzzleForm").addEventListener("submit", () => {
    const lamps = game.marks.flatMap((mark, index) =>
      mark === LAMP ? [[index % game.width, Math.floor(index / game.width)]] : [],
    );
    field("ansH").value = lamps.join(";");
    field("clock").value = String(Math.max(0, Math.round((Date.now() - game.began) / 10)));
    save();
  });
  byId("btnStartOver").addEventListener(
    "click",
    (event) => confirm("Clear the board?") || event.preventDefault(),
  );
  byId("btnSettings").addEventListener("click", () => byId("settings").toggleAttribute("hidden"));
  byId("auto-submit").checked = localStorage.getItem(AUTO_SUBMIT) !== "false";
  byId("auto-submit").addEventListener("change", () => {
    localStorage.setItem(AUTO_SUBMIT, String(byId("auto-submit").checked));
    build();
  });

  // The real site builds its board some time after the DOM is ready.
  document.addEventListener("DOMContentLoaded", () =>
    setTimeout(
      () => {
        game.solved ||= arrival === "won";
        if (arrival === "won") save();
        if (arrival === "afresh") localStorage.removeItem(slot);
        field("param").value = game.id;
        byId("puzzleID")?.replaceChildren(Number(game.id).toLocaleString("en-US"));
        build();
        byId("puzzleControls").hidden = false;
        addEventListener("resize", fit);
        // In a narrow window this scrolls the page down, past the menu.
        cells[0].focus();
      },
      arrival === "won" && quirk("slow-result") ? 2500 : 30,
    ),
  );
})();
