// The first two steps: a small puzzle for the class to solve, and a pack of guesses at it.
// biome-ignore-all lint/correctness/noUnusedVariables: method.js uses these

/** It has one answer, which the three simple rules find. */
const PUZZLE = [".....", "..#..", ".3.2.", "..1..", "....."];
const PUZZLE_CELLS = cellsOf(PUZZLE).filter(([row, col]) => PUZZLE[row][col] === ".");

/** A mark for each dark cell, each wrong clue, and each lamp that another shines on. @type {(lamps: Pos[]) => Wolf["marks"]} */
function puzzleFaults(lamps) {
  const lit = litCells(PUZZLE, lamps);
  /** @type {Wolf["marks"]} */
  const marks = [];
  for (const pos of cellsOf(PUZZLE)) {
    const symbol = PUZZLE[pos[0]][pos[1]];
    const lampsBeside = lamps.filter((lamp) => distance(lamp, pos) === 1).length;
    if (symbol === "." && !lit.has(`${pos}`)) marks.push([pos, "dark"]);
    if (/\d/.test(symbol) && lampsBeside !== +symbol) marks.push([pos, "unmet"]);
  }
  for (const lamp of lamps) {
    if (litCells(PUZZLE, without(lamps, [lamp])).has(`${lamp}`)) marks.push([lamp, "clash"]);
  }
  return marks;
}

/** @param {Wolf["marks"]} marks */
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

/** Draws the puzzle with the view's lamps, and lays a button over each white cell. @type {(element: HTMLElement, view: View, change: ChangeView) => void} */
function drawPuzzle(element, view, change) {
  const nameOf = (/** @type {Pos} */ pos) => pos.join("");
  const placed = view.lamps?.split("-") ?? [];
  const lamps = PUZZLE_CELLS.filter((cell) => placed.includes(nameOf(cell)));
  const marks = lamps.length ? puzzleFaults(lamps) : [];
  const { side, middle } = drawBoard(part(element, ".large canvas"), PUZZLE, { lamps, marks });
  setTexts(element, { ".result": lamps.length ? faultsInWords(marks) : "There is no lamp yet." });
  part(element, "[name=clear]").onclick = () => change({ lamps: "" });

  const cells = part(element, ".cells");
  for (const [index, cell] of PUZZLE_CELLS.entries()) {
    if (!cells.children[index]) cells.append(document.createElement("button"));
    const button = /** @type {HTMLElement} */ (cells.children[index]);
    const hasLamp = lamps.includes(cell);
    const next = hasLamp ? without(lamps, [cell]) : [...lamps, cell];
    const [x, y] = middle(cell);
    Object.assign(button.style, { left: `${x}px`, top: `${y}px`, width: `${side}px` });
    button.ariaLabel = `A lamp in row ${cell[0] + 1}, column ${cell[1] + 1}`;
    button.ariaPressed = `${hasLamp}`;
    button.onclick = () => change({ lamps: next.map(nameOf).join("-") });
  }
}

/** Nine random guesses at the puzzle appear, and then the three best are named. @type {(element: HTMLElement, progress: number) => void} */
function drawGuesses(element, progress) {
  const COLUMNS = 3;
  const LAMP_CHANCE = 0.25;
  const key =
    "Each red mark is one fault: a dark cell, a wrong clue, or a lamp that clashes with another.";
  setTexts(element, { ".result": key });
  const tools = surface(part(element, ".large canvas"));
  const { width, height, box, write, faded } = tools;
  const random = seeded(4);
  const guesses = Array.from({ length: COLUMNS * COLUMNS }, () => {
    const lamps = PUZZLE_CELLS.filter(() => random() < LAMP_CHANCE);
    return { lamps, marks: puzzleFaults(lamps) };
  });
  const ranking = guesses.toSorted((one, other) => one.marks.length - other.marks.length);
  const size = Math.min(width, height) / COLUMNS;

  for (const [index, guess] of guesses.entries()) {
    if (progress < (0.6 * index) / guesses.length) break;
    const left = width / 2 + ((index % COLUMNS) - COLUMNS / 2) * size;
    const top = height / 2 + (Math.floor(index / COLUMNS) - COLUMNS / 2) * size;
    const area = {
      left: left + 0.11 * size,
      top: top + 0.17 * size,
      width: 0.78 * size,
      height: 0.78 * size,
    };
    const rank = ranking.indexOf(guess);
    const crowned = rank < 3 ? stretch(progress, 0.7 + 0.1 * rank, 0.8 + 0.1 * rank) : 0;
    paintBoard(tools, area, PUZZLE, guess);
    write(
      `${guess.marks.length} faults`,
      area.left + area.width,
      top + 0.09 * size,
      0.085 * size,
      "text",
      "right",
    );
    if (crowned === 0) continue;
    faded(crowned, () => {
      box(area, "", LEADERS[rank], size / 35);
      write(LEADERS[rank], area.left, top + 0.09 * size, 0.1 * size, LEADERS[rank], "left");
    });
  }
}
