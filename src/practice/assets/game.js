// The practice site's game. It draws the board, handles the player's moves, saves the game in the
// browser, and fills in the form when the player presses Done.
//
// The markup and the behaviour imitate the real site, because the bot is tested against this page.
// Cells are numbered row by row, from 0. A "mark" is what the player has put in a white cell. A
// "quirk" is a difficulty that the server was asked to imitate; quirk.rs describes each one.
(() => {
  /**
   * A puzzle as the server sends it. `task` is the board in the real site's encoding.
   * @typedef {{ id: string, width: number, height: number, task: string }} PracticePuzzle
   */
  /**
   * A puzzle with the player's progress. `marks` has one entry for each cell, and `began` is the
   * start time. `deck` is the server's checksum of the boards that it was serving.
   * @typedef {PracticePuzzle & { marks: number[], began: number, solved: boolean, deck?: string }} Game
   */

  /** The distance from one cell to the next, in pixels. */
  const PITCH = 18;
  /** The extra width and height of the board's container, in pixels. */
  const PADDING = 10;
  /** The height that the rest of the page needs above and below the board, in pixels. */
  const RESERVED_HEIGHT = 330;
  const MAX_ZOOM = 3;

  const [EMPTY, LAMP, CROSS] = [0, 1, 2];
  /** The CSS classes of a white cell, indexed by its mark. */
  const MARK_CLASSES = ["cell-off", "cell-on icon-lightbulb", "cell-x icon-cancel"];
  const [WHITE, WALL] = [".", "B"];
  const DIRECTIONS = [
    { down: 0, right: 1 },
    { down: 1, right: 0 },
    { down: 0, right: -1 },
    { down: -1, right: 0 },
  ];
  const RIGHT_MOUSE_BUTTON = 2;
  /** The key under which localStorage keeps the auto-submit setting. */
  const AUTO_SUBMIT_KEY = "puzzleSettings.global.auto-submit";

  const byId = (/** @type {string} */ id) =>
    /** @type {HTMLInputElement} */ (document.getElementById(id));
  const field = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (document.getElementsByName(name)[0]);

  // `arrival` says how the player came to this page, such as "visit" or "won" (see page.rs).
  // `other` is the puzzle from which the half-played quirk makes up a saved game.
  const { arrival, deck, quirks = "", other } = document.body.dataset;
  const hasQuirk = (/** @type {string} */ name) => quirks.split(" ").includes(name);

  // Each level has its own saved game, and so does each date of a daily, weekly or monthly level.
  const dateSuffix = field("date") ? `.${field("date").value}` : "";
  const saveKey = `practice.game.${field("size").value}${dateSuffix}`;

  /** The Done button. The page that shows a win has none. */
  const doneButton = () => field("ready");

  // As on the real site, replace the history entry so that a reload does not post the form again.
  // The page of a win keeps its entry, so the Back button can return to it.
  if (doneButton()) history.replaceState(null, "", location.href);
  addEventListener("beforeunload", () => scrollTo(0, 0));

  /**
   * Returns one character for each cell: WHITE, WALL or the digit of a clue. In `task`, a letter
   * stands for consecutive white cells: "a" for one, "b" for two, and so on.
   * @param {PracticePuzzle} puzzle
   */
  function decodeCells(puzzle) {
    const whiteCells = (/** @type {string} */ letter) =>
      WHITE.repeat(letter.charCodeAt(0) - "a".charCodeAt(0) + 1);
    const text = puzzle.task.replace(/[a-z]/g, whiteCells);
    return [...text.padEnd(puzzle.width * puzzle.height, WHITE)];
  }

  /**
   * Returns a game of `puzzle` with no marks.
   * @param {PracticePuzzle} puzzle
   * @returns {Game}
   */
  function newGame(puzzle) {
    const marks = decodeCells(puzzle).map(() => EMPTY);
    return { ...puzzle, marks, began: Date.now(), solved: false, deck };
  }

  /**
   * Returns the saved game for this page, or null if there is none. A saved game is ignored if the
   * server has since been restarted with other boards.
   * @returns {Game?}
   */
  function loadSavedGame() {
    const saved = JSON.parse(localStorage.getItem(saveKey) ?? "null");
    return saved?.deck === deck ? saved : null;
  }

  /**
   * Makes up an unfinished game with wrong lamps and crosses, for the half-played quirk.
   * @param {string} description The puzzle's ID, width, height and task, separated by spaces.
   */
  function halfPlayedGame(description) {
    const [id, width, height, task] = description.split(" ");
    const game = newGame({ id, width: Number(width), height: Number(height), task });
    const pattern = [EMPTY, LAMP, CROSS, EMPTY, EMPTY, EMPTY, EMPTY];
    for (const [index, kind] of decodeCells(game).entries()) {
      if (kind === WHITE) game.marks[index] = pattern[index % pattern.length];
    }
    return game;
  }

  /**
   * Chooses between the puzzle that the server sent and the saved game. As on the real site, an
   * unfinished saved game usually takes priority, even if it is a different puzzle.
   */
  function chooseGame() {
    const sent = newGame({
      id: field("param").value,
      width: Number(field("w").value),
      height: Number(field("h").value),
      task,
    });
    const saved = loadSavedGame();
    // Only the daily, weekly and monthly puzzles have no New Puzzle button.
    const isDated = !byId("btnNew");

    // The player pressed New Puzzle or Start Over.
    if (arrival === "afresh") return sent;

    // The same puzzle continues where it was saved. This is also how a page with a verdict gets its
    // lamps, because the server sends none. A dated puzzle stays filled in after it is solved.
    if (saved?.task === sent.task && (!saved.solved || isDated)) return saved;

    // A different puzzle replaces the server's only on a plain visit, and only if it is unfinished.
    if (arrival !== "visit" || saved?.solved) return sent;
    if (saved && !isDated) return saved;
    return other ? halfPlayedGame(other) : sent;
  }

  const game = chooseGame();
  /** The kind of each cell: WHITE, WALL or the digit of a clue. */
  const kinds = decodeCells(game);
  const boardWidth = game.width * PITCH + 1;
  const boardHeight = game.height * PITCH + 1;
  const save = () => localStorage.setItem(saveKey, JSON.stringify(game));
  /**
   * The element of each cell.
   * @type {HTMLElement[]}
   */
  let cells = [];

  /**
   * Yields the white cells that can be seen from a cell, in all four directions. A black cell or
   * the edge of the board blocks the view.
   * @param {number} index The cell to look from.
   * @param {number} reach How many cells to look in each direction, at most.
   */
  function* visibleCells(index, reach) {
    for (const { down, right } of DIRECTIONS) {
      for (let step = 1; step <= reach; step++) {
        const col = (index % game.width) + right * step;
        const seen = index + (down * game.width + right) * step;
        if (col < 0 || col >= game.width || kinds[seen] !== WHITE) break;
        yield seen;
      }
    }
  }

  /** Returns the index of each cell that has a lamp. */
  function lampCells() {
    return [...game.marks.keys()].filter((index) => game.marks[index] === LAMP);
  }

  /** Returns the set of cells that a lamp in some other cell shines on. */
  function litCells() {
    return new Set(lampCells().flatMap((lamp) => [...visibleCells(lamp, Infinity)]));
  }

  /**
   * Returns how many more lamps are beside a clue than it asks for. The result is negative if the
   * clue still needs lamps.
   * @param {number} index
   */
  function excessLamps(index) {
    const lampsBeside = [...visibleCells(index, 1)].filter((cell) => game.marks[cell] === LAMP);
    return lampsBeside.length - Number(kinds[index]);
  }

  function isSolved() {
    const lit = litCells();
    return kinds.every((kind, index) => {
      if (kind === WALL) return true;
      if (kind !== WHITE) return excessLamps(index) === 0;
      // No other lamp may shine on a lamp, and every other white cell must be lit.
      return game.marks[index] === LAMP ? !lit.has(index) : lit.has(index);
    });
  }

  /**
   * Returns the CSS classes that the real site gives to a cell.
   * @param {number} index
   * @param {boolean} isLit Whether a lamp in another cell shines on this one.
   */
  function classesOf(index, isLit) {
    if (kinds[index] === WHITE) {
      const mark = game.marks[index];
      const classes = `cell selectable ${MARK_CLASSES[mark]}`;
      if (!isLit) return classes;
      return mark === LAMP ? `${classes} lit err` : `${classes} lit`;
    }
    if (kinds[index] === WALL) return "light-up-task-cell wall";

    const excess = excessLamps(index);
    if (excess > 0) return "light-up-task-cell task-err";
    if (excess === 0) return "light-up-task-cell completed";
    return "light-up-task-cell";
  }

  /** Updates the classes of all cells to match the player's marks. */
  function draw() {
    const lit = litCells();
    for (const [index, cell] of cells.entries()) {
      let classes = classesOf(index, lit.has(index));
      if (hasQuirk("redesign")) classes = classes.replaceAll("cell", "tile");
      if (hasQuirk("renamed")) classes = classes.replace("cell-on", "cell-lamp");
      if (cell.className !== classes) cell.className = classes;
    }
  }

  /** Creates the board's elements with the real site's markup, and replaces any earlier board. */
  function buildBoard() {
    const board = document.createElement("div");
    board.className = "board-back";
    board.style.cssText = `position: absolute; top: 5px; left: 5px; width: ${boardWidth}px; height: ${boardHeight}px; z-index: 100;`;
    // The real board also has this child, which a bot must not mistake for a cell.
    board.appendChild(document.createElement("div")).className = "print-helper";

    cells = [];
    for (const [index, kind] of kinds.entries()) {
      const top = Math.floor(index / game.width) * PITCH + 1;
      const left = (index % game.width) * PITCH + 1;
      const cell = board.appendChild(document.createElement("div"));
      cell.tabIndex = -1;
      cell.style.cssText = `position: absolute; top: ${top}px; left: ${left}px; width: 15px; height: 15px;`;
      cell.textContent = /\d/.test(kind) ? kind : "";
      cells.push(cell);
    }

    draw();
    byId("game").replaceChildren(board);
    zoomToFit();
  }

  /**
   * Enlarges a small board to fill the available space. Like the real site, it uses a transform.
   */
  function zoomToFit() {
    const width = boardWidth + PADDING;
    const height = boardHeight + PADDING;
    const largestFittingZoom = Math.min(
      byId("puzzleContainerOverflowDiv").clientWidth / width,
      (innerHeight - RESERVED_HEIGHT) / height,
    );
    // Round down, so that the distance between cells stays a whole number of pixels.
    const roundedZoom = Math.floor(largestFittingZoom * PITCH) / PITCH;
    const zoom = Math.max(1, Math.min(MAX_ZOOM, roundedZoom));

    // A transform does not affect the layout, so centre the board and make room below it here.
    const extraWidth = width * (zoom - 1);
    const extraHeight = height * (zoom - 1);
    byId("game").style.cssText =
      `width: ${width}px; height: ${height}px; transform: scale(${zoom}); ` +
      `left: ${-Math.round(extraWidth / 2)}px; margin-bottom: ${extraHeight}px;`;
  }

  /** Whether the latest press on the board came from a touch screen. */
  let isTouch = false;
  byId("game").addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType === "touch";
  });

  /**
   * Returns the mark that a cell has after a click.
   * @param {number} mark The cell's mark before the click.
   * @param {number} button The mouse button, as in `MouseEvent.button`.
   */
  function nextMark(mark, button) {
    const isRightClick = button === RIGHT_MOUSE_BUTTON;
    if (isTouch || hasQuirk("rotate")) {
      // Cycle through empty, lamp and cross. A right click cycles backwards.
      const cycle = isRightClick ? [CROSS, LAMP, EMPTY] : [EMPTY, LAMP, CROSS];
      return cycle[(cycle.indexOf(mark) + 1) % cycle.length];
    }
    const wanted = isRightClick ? CROSS : LAMP;
    return mark === wanted ? EMPTY : wanted;
  }

  /**
   * Changes the mark of a white cell. If that solves the board and auto-submit is on, presses Done.
   * @param {number} index
   * @param {number} button The mouse button, as in `MouseEvent.button`.
   */
  function makeMove(index, button) {
    game.marks[index] = nextMark(game.marks[index], button);
    game.solved = false;
    save();
    draw();
    const autoSubmits = byId("auto-submit").checked || hasQuirk("auto-submit");
    if (autoSubmits && isSolved()) doneButton().click();
  }

  /**
   * The press on a white cell that has not been released yet. As on the real site, the move is made
   * on release, and is cancelled if the page has scrolled since the press.
   * @type {{ index: number, button: number, scrollY: number }?}
   */
  let heldPress = null;
  let pressCount = 0;

  byId("game").addEventListener("contextmenu", (event) => event.preventDefault());
  byId("game").addEventListener("mousedown", (event) => {
    const target = document.elementFromPoint(event.clientX, event.clientY);
    const index = cells.indexOf(/** @type {HTMLElement} */ (target));
    if (kinds[index] !== WHITE || !doneButton()) return;

    pressCount++;
    if (hasQuirk("lossy") && pressCount % 13 === 0) return;
    heldPress = { index, button: event.button, scrollY };
  });
  document.addEventListener("mouseup", () => {
    if (heldPress && heldPress.scrollY === scrollY) makeMove(heldPress.index, heldPress.button);
    heldPress = null;
  });

  // The server expects the lamps as "col,row;col,row", and the time in hundredths of a second.
  byId("puzzleForm").addEventListener("submit", () => {
    const lamps = lampCells().map(
      (index) => `${index % game.width},${Math.floor(index / game.width)}`,
    );
    const hundredths = Math.round((Date.now() - game.began) / 10);
    field("ansH").value = lamps.join(";");
    field("clock").value = String(Math.max(0, hundredths));
    save();
  });

  byId("btnStartOver").addEventListener("click", (event) => {
    if (!confirm("Clear the board?")) event.preventDefault();
  });
  byId("btnSettings").addEventListener("click", () => byId("settings").toggleAttribute("hidden"));

  // Auto-submit is on until the player turns it off.
  byId("auto-submit").checked = localStorage.getItem(AUTO_SUBMIT_KEY) !== "false";
  byId("auto-submit").addEventListener("change", () => {
    localStorage.setItem(AUTO_SUBMIT_KEY, String(byId("auto-submit").checked));
    buildBoard();
  });

  /** Updates the saved game for this page's arrival, and shows the board and its buttons. */
  function start() {
    if (arrival === "won") {
      game.solved = true;
      save();
    }
    if (arrival === "afresh") localStorage.removeItem(saveKey);

    // The game may be a saved one, whose ID differs from the one that the server sent.
    field("param").value = game.id;
    byId("puzzleID")?.replaceChildren(Number(game.id).toLocaleString("en-US"));

    buildBoard();
    byId("puzzleControls").hidden = false;
    addEventListener("resize", zoomToFit);
    // In a narrow window, focusing a cell scrolls the page down past the menu.
    cells[0].focus();
  }

  // Like the real site, build the board a little after the DOM is ready.
  const startDelay = arrival === "won" && hasQuirk("slow-result") ? 2500 : 30;
  document.addEventListener("DOMContentLoaded", () => setTimeout(start, startDelay));
})();
