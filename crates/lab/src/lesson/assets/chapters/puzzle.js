// The lesson's first two frames: a small Light Up puzzle for the class to solve, and some random
// guesses at it.
//
// In the puzzle's rows, "." is a white cell, "#" is a wall, and a digit is a clue. A position is
// [row, col], and a mark is a position with the kind of fault there. The `view` is the page's
// state.
// biome-ignore-all lint/correctness/noUnusedVariables: method.js uses these

/** This puzzle has exactly one answer, which can be found without guessing. */
const PUZZLE = [".....", "..#..", ".3.2.", "..1..", "....."];
/** The white cells, which are those that can have a lamp. */
const PUZZLE_CELLS = cellsOf(PUZZLE).filter(([row, col]) => PUZZLE[row][col] === ".");

/**
 * Returns a mark for each dark cell, each wrong clue, and each lamp that another shines on.
 * @type {(lamps: Pos[]) => Wolf["marks"]}
 */
function puzzleFaults(lamps) {
  const lit = litCells(PUZZLE, lamps);
  /** @type {Wolf["marks"]} */
  const marks = [];
  for (const pos of cellsOf(PUZZLE)) {
    const symbol = PUZZLE[pos[0]][pos[1]];
    const lampsBeside = lamps.filter((lamp) => distance(lamp, pos) === 1).length;
    if (symbol === "." && !lit.has(`${pos}`)) marks.push([pos, "dark"]);
    if (/\d/.test(symbol) && lampsBeside !== Number(symbol)) marks.push([pos, "unmet"]);
  }
  for (const lamp of lamps) {
    const litByOthers = litCells(PUZZLE, exceptCells(lamps, [lamp]));
    if (litByOthers.has(`${lamp}`)) marks.push([lamp, "clash"]);
  }
  return marks;
}

/**
 * Returns a summary such as "3 faults: 2 dark cells + 1 wrong clue".
 * @param {Wolf["marks"]} marks
 */
function faultsInWords(marks) {
  if (!marks.length) return "No faults. You have solved it!";
  const names = { dark: "dark cell", unmet: "wrong clue", clash: "clashing lamp" };
  const counted = (/** @type {number} */ times, /** @type {string} */ name) =>
    `${times} ${name}${times === 1 ? "" : "s"}`;
  const terms = [];
  for (const [kind, name] of Object.entries(names)) {
    const times = marks.filter(([, mark]) => mark === kind).length;
    if (times) terms.push(counted(times, name));
  }
  return `${counted(marks.length, "fault")}: ${terms.join(" + ")}`;
}

/**
 * Draws the puzzle with the lamps that the reader has placed. Each white cell gets a transparent
 * button that adds or removes its lamp.
 * @type {(element: HTMLElement, view: View, change: ChangeView) => void}
 */
function drawPuzzle(element, view, change) {
  // The view stores the lamps as text such as "01-23", with a row and a column digit for each.
  const nameOf = (/** @type {Pos} */ pos) => pos.join("");
  const placed = view.lamps?.split("-") ?? [];
  const lamps = PUZZLE_CELLS.filter((cell) => placed.includes(nameOf(cell)));
  const marks = lamps.length ? puzzleFaults(lamps) : [];
  const { side, middle } = drawBoard(findElement(element, ".large canvas"), PUZZLE, {
    lamps,
    marks,
  });
  setTexts(element, { ".result": lamps.length ? faultsInWords(marks) : "There is no lamp yet." });
  findElement(element, "[name=clear]").onclick = () => change({ lamps: "" });

  const cells = findElement(element, ".cells");
  for (const [index, cell] of PUZZLE_CELLS.entries()) {
    if (!cells.children[index]) cells.append(document.createElement("button"));
    const button = /** @type {HTMLElement} */ (cells.children[index]);
    const hasLamp = lamps.includes(cell);
    const next = hasLamp ? exceptCells(lamps, [cell]) : [...lamps, cell];
    const [x, y] = middle(cell);
    Object.assign(button.style, { left: `${x}px`, top: `${y}px`, width: `${side}px` });
    button.ariaLabel = `A lamp in row ${cell[0] + 1}, column ${cell[1] + 1}`;
    button.ariaPressed = `${hasLamp}`;
    button.onclick = () => change({ lamps: next.map(nameOf).join("-") });
  }
}

/**
 * Draws nine random guesses at the puzzle. As `progress` goes from 0 to 1, they appear one by one,
 * and then the three with the fewest faults are outlined and named as the leaders.
 * @type {(element: HTMLElement, progress: number) => void}
 */
function drawGuesses(element, progress) {
  const COLUMNS = 3;
  const LAMP_CHANCE = 0.25;
  const legend =
    "Each red mark is one fault: a dark cell, a wrong clue, or a lamp that clashes with another.";
  setTexts(element, { ".result": legend });

  const random = seeded(4);
  const guesses = Array.from({ length: COLUMNS * COLUMNS }, () => {
    const lamps = PUZZLE_CELLS.filter(() => random() < LAMP_CHANCE);
    return { lamps, marks: puzzleFaults(lamps) };
  });
  const ranking = guesses.toSorted((one, other) => one.marks.length - other.marks.length);

  const tools = surface(findElement(element, ".large canvas"));
  const { width, height, outline, write, faded } = tools;
  const size = Math.min(width, height) / COLUMNS;
  for (const [index, guess] of guesses.entries()) {
    const appearsAt = (0.6 * index) / guesses.length;
    if (progress < appearsAt) break;

    // Each guess has a square of `size` pixels, with a line of text above its board.
    const left = width / 2 + ((index % COLUMNS) - COLUMNS / 2) * size;
    const top = height / 2 + (Math.floor(index / COLUMNS) - COLUMNS / 2) * size;
    const side = 0.78 * size;
    const board = { left: left + 0.11 * size, top: top + 0.17 * size, width: side, height: side };
    const textY = top + 0.09 * size;
    paintBoard(tools, board, PUZZLE, guess);
    write(`${guess.marks.length} faults`, board.left + side, textY, 0.085 * size, "text", "right");

    const rank = ranking.indexOf(guess);
    if (rank >= LEADERS.length) continue;
    const opacity = easeBetween(progress, 0.7 + 0.1 * rank, 0.8 + 0.1 * rank);
    faded(opacity, () => {
      outline(board, LEADERS[rank], size / 35);
      write(LEADERS[rank], board.left, textY, 0.1 * size, LEADERS[rank], "left");
    });
  }
}
