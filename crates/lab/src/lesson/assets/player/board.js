// Draws a Light Up board on a canvas, with its lamps, their light, and marks on its faults.
//
// A board is given as `rows`, with a character for each cell: "." is a white cell, a digit is a
// clue, and "#" is a plain wall. A position is [row, col], and sets of cells hold positions as the
// strings "row,col". A `picture` lists what to draw on the board. `tools` are the drawing functions
// from canvas.js, which take the names of theme colours. A `grid` says where the cells are on the
// canvas, and its `side` is the size of one cell in pixels.
// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these

/**
 * The letters that name a guess's coordinates. Those that the optimizer's formula uses are left
 * out.
 */
const COORDINATE_NAMES = "PQRSTUVWYZMN";
/** A cell of fewer pixels has no room for a clue, so its board is drawn as a simplified sketch. */
const SMALLEST_CLEAR_CELL = 9;
/** The steps [rows, columns] from a cell to its four neighbours. */
const NEIGHBOUR_STEPS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

/**
 * Returns the set of cells that these lamps light.
 * @param {string[]} rows
 * @param {Pos[]} lamps
 */
function litCells(rows, lamps) {
  const lit = new Set();
  for (const lamp of lamps) {
    for (const [down, right] of NEIGHBOUR_STEPS) {
      let [row, col] = lamp;
      while (rows[row]?.[col] === ".") {
        lit.add(`${row},${col}`);
        row += down;
        col += right;
      }
    }
  }
  return lit;
}

/**
 * Returns the `cells` that are not among the `excluded`.
 * @type {(cells: Pos[], excluded: Pos[]) => Pos[]}
 */
function exceptCells(cells, excluded) {
  const excludedSet = new Set(excluded.map(String));
  return cells.filter((cell) => !excludedSet.has(`${cell}`));
}

/**
 * Returns the position of every cell, row by row.
 * @type {(rows: string[]) => Pos[]}
 */
const cellsOf = (rows) =>
  rows.flatMap((text, row) => [...text].map((_, col) => /** @type {Pos} */ ([row, col])));

/**
 * Returns the lamps that are visible at the picture's progress, each with its size. During the
 * change from the `earlier` lamps, the removed lamps first shrink together, and then the added
 * lamps grow one after another.
 * @param {Picture} picture
 * @returns {SizedLamp[]}
 */
function sizedLamps({ lamps, earlier = lamps, progress = 1 }) {
  const removed = exceptCells(earlier, lamps);
  const added = exceptCells(lamps, earlier);
  const sized = exceptCells(lamps, added).map((pos) => ({ pos, size: 1 }));

  // If no lamp is added, the removed lamps wait for the second half, so that the eye can find them.
  const shrunk = added.length ? easeBetween(progress, 0, 0.4) : easeBetween(progress, 0.5, 1);
  for (const pos of removed) sized.push({ pos, size: 1 - shrunk });

  const firstStart = removed.length ? 0.4 : 0;
  for (const [index, pos] of added.entries()) {
    const start = lerp(firstStart, 0.75, index / added.length);
    sized.push({ pos, size: easeBetween(progress, start, start + 0.25) });
  }
  return sized.filter(({ size }) => size > 0);
}

/**
 * Centres a board in `area`, as large as it fits, and returns its grid.
 * @param {Surface} tools
 * @param {Area} area
 * @param {string[]} rows
 * @param {Picture} picture
 */
function layOutBoard({ pen, colour }, area, rows, picture) {
  const side = Math.min(area.width / rows[0].length, area.height / rows.length);
  const width = side * rows[0].length;
  const height = side * rows.length;
  const left = area.left + (area.width - width) / 2;
  const top = area.top + (area.height - height) / 2;
  const isSketch = picture.isSketch || side < SMALLEST_CLEAR_CELL;
  const gridLine = isSketch ? 0 : 1;
  /**
   * Returns the centre of a cell, in pixels.
   * @type {(pos: Pos) => [number, number]}
   */
  const middle = ([row, col]) => [left + (col + 0.5) * side, top + (row + 0.5) * side];
  return {
    area: { left, top, width, height },
    isSketch,
    side,
    middle,
    /** @type {(x: number, y: number) => Pos} */
    cellAt: (x, y) => [Math.floor((y - top) / side), Math.floor((x - left) / side)],
    /**
     * Fills a cell, except for a margin of `inset`. Rounding to whole pixels keeps its edges sharp.
     * @type {(pos: Pos, fill: string, inset?: number) => void}
     */
    fillCell(pos, fill, inset = 0) {
      const [x, y] = middle(pos).map((centre) => Math.round(centre - side / 2 + inset) + gridLine);
      const [right, bottom] = middle(pos).map((centre) => Math.round(centre + side / 2 - inset));
      pen.fillStyle = colour(fill);
      pen.fillRect(x, y, right - x, bottom - y);
    },
  };
}

/**
 * Draws a board that fills its canvas.
 * @type {(canvas: HTMLCanvasElement, rows: string[], picture: Picture) => Grid}
 */
function drawBoard(canvas, rows, picture) {
  const tools = surface(canvas);
  const wholeCanvas = { left: 0, top: 0, width: tools.width, height: tools.height };
  return paintBoard(tools, wholeCanvas, rows, picture);
}

/**
 * Draws a board into one area of a canvas.
 * @type {(tools: Surface, area: Area, rows: string[], picture: Picture) => Grid}
 */
function paintBoard(tools, area, rows, picture) {
  const grid = layOutBoard(tools, area, rows, picture);
  const lamps = sizedLamps(picture);
  const shining = lamps.filter(({ size }) => size > 0.5).map(({ pos }) => pos);
  const lit = litCells(rows, shining);

  // The faults are those of the final lamps, so they are hidden until the animation is over. A new
  // lamp is highlighted only once it shines.
  const isAnimating = (picture.progress ?? 1) < 1;
  const marks = isAnimating ? [] : (picture.marks ?? []);
  const notShiningYet = exceptCells(picture.lamps, shining);
  const current = { ...picture, marks, changed: exceptCells(picture.changed ?? [], notShiningYet) };

  tools.box(grid.area, "grid", "edge");
  tools.pen.save();
  tools.pen.clip();
  if (grid.isSketch) {
    paintSketch(tools, grid, rows, current, lamps, lit);
  } else {
    paintCells(tools, grid, rows, current, lit);
    paintLamps(tools, grid, current, lamps);
    paintMarks(tools, grid, marks);
    paintClues(tools, grid, rows, current);
  }
  if (picture.circles) paintCircles(tools, grid, picture.circles);
  tools.pen.restore();
  paintPointers(tools, grid, picture);
  return grid;
}

/**
 * Returns the name of the theme colour for a cell's background.
 * @type {(rows: string[], lit: Set<string>, pos: Pos) => string}
 */
function cellColour(rows, lit, [row, col]) {
  if (rows[row][col] !== ".") return "wall";
  return lit.has(`${row},${col}`) ? "lit" : "dark";
}

/**
 * Draws a board whose cells are tiny. Its walls and its light are muted, so that the changed lamps
 * and the faults stand out.
 * @type {(tools: Surface, grid: Grid, rows: string[], picture: Picture, lamps: SizedLamp[], lit: Set<string>) => void}
 */
function paintSketch({ disc }, { side, middle, fillCell }, rows, { changed, marks }, lamps, lit) {
  for (const pos of cellsOf(rows)) fillCell(pos, `sketch-${cellColour(rows, lit, pos)}`);
  for (const { pos, size } of lamps) disc(...middle(pos), side * 0.26 * size, "sketch-lamp");
  for (const pos of changed ?? []) disc(...middle(pos), side * 0.42, "new");
  for (const [pos, mark] of marks ?? []) {
    const radius = side * (mark === "dark" ? 0.25 : 0.55);
    disc(...middle(pos), radius, mark === "open" ? "open" : "fault");
  }
}

/**
 * Draws the background of every cell, the highlights on some, and the crosses.
 * @type {(tools: Surface, grid: Grid, rows: string[], picture: Picture, lit: Set<string>) => void}
 */
function paintCells({ write }, { side, middle, fillCell }, rows, picture, lit) {
  const { circles } = picture;
  for (const pos of cellsOf(rows)) {
    fillCell(pos, cellColour(rows, lit, pos));
    const isInACircle = circles?.centres.some((centre) => distance(centre, pos) <= circles.radius);
    if (isInACircle) fillCell(pos, "inside");
  }

  for (const pos of picture.changed ?? []) fillCell(pos, "new");
  // A source says which of the best guesses (the leaders) a choice was copied from, if any.
  for (const [pos, rank] of picture.sources ?? []) {
    fillCell(pos, rank === null ? "fresh" : LEADERS[rank], side / 8);
  }

  const marked = picture.marks?.map(([pos]) => pos) ?? [];
  for (const pos of exceptCells(picture.crosses ?? [], marked)) {
    if (!lit.has(`${pos}`)) write("×", ...middle(pos), side * 0.7, "mark");
  }
}

/**
 * Draws one lamp, for a cell of the size `side`.
 * @type {(tools: Surface, point: number[], side: number) => void}
 */
function paintLamp({ disc }, [x, y], side) {
  disc(x, y, side * 0.3, "#fff", "#4d2f00", side / 7);
}

/**
 * Draws the lamps, and a dashed outline for each lamp that is only proposed.
 * @type {(tools: Surface, grid: Grid, picture: Picture, lamps: SizedLamp[]) => void}
 */
function paintLamps(tools, { side, middle }, { proposed = [] }, lamps) {
  const { ring, dashed } = tools;
  for (const { pos, size } of lamps) paintLamp(tools, middle(pos), side * size);
  for (const pos of proposed) {
    ring(...middle(pos), side * 0.3, "night", side / 6);
    dashed(side / 7, () => ring(...middle(pos), side * 0.3, "text", side / 11));
  }
}

/**
 * Draws a symbol on each fault, with another symbol for each kind of fault.
 * @type {(tools: Surface, grid: Grid, marks: Wolf["marks"]) => void}
 */
function paintMarks({ disc, ring, outline, write }, { side, middle, fillCell }, marks) {
  for (const [pos, mark] of marks) {
    const [x, y] = middle(pos);
    if (mark === "unmet" || mark === "stuck") fillCell(pos, "unmet");
    if (mark === "stuck") write("?", x, y + side / 20, side * 0.62, "#fff");
    if (mark === "clash") disc(x, y, side * 0.3, "#fff", "fault", side / 4);
    if (mark === "dark") disc(x, y, side * 0.16, "fault");
    if (mark === "open") disc(x, y, side * 0.16, "open");
    if (mark === "blocking") outline(squareAround(x, y, side * 0.82), "fault", side / 6);
  }
  // A cell with a "trap" mark has another mark too, so the trap is drawn last, in its own colour.
  for (const [pos, mark] of marks) {
    if (mark === "trap") ring(...middle(pos), side * 0.4, "trap", side / 10);
  }
}

/**
 * Writes the clues. If the picture has a region, this also dims the white cells outside it, and the
 * clues that do not touch it.
 * @type {(tools: Surface, grid: Grid, rows: string[], picture: Picture) => void}
 */
function paintClues({ write }, { side, middle, fillCell }, rows, { sources, region }) {
  const highlighted = new Set(sources?.map(([pos]) => `${pos}`));
  const regionCells = new Set(region?.map(String));
  const hasRegion = regionCells.size > 0;
  const touchesRegion = (/** @type {Pos} */ [row, col]) =>
    NEIGHBOUR_STEPS.some(([down, right]) => regionCells.has(`${row + down},${col + right}`));

  for (const pos of cellsOf(rows)) {
    const symbol = rows[pos[0]][pos[1]];
    if (/\d/.test(symbol)) {
      const [x, y] = middle(pos);
      write(symbol, x, y + side / 20, side * 0.62, highlighted.has(`${pos}`) ? "night" : "clue");
      if (hasRegion && !touchesRegion(pos)) fillCell(pos, "veil");
    } else if (symbol === "." && hasRegion && !regionCells.has(`${pos}`)) {
      fillCell(pos, "veil");
    }
  }
}

/**
 * Draws the circles in which a guess is being changed. Circles that overlap get one common outline:
 * each is drawn in short pieces, and the pieces inside another circle are left out.
 * @type {(tools: Surface, grid: Grid, circles: Circles) => void}
 */
function paintCircles({ segment, disc }, { side, middle }, circles) {
  const PIECES = 120;
  const centres = circles.centres.map(middle);
  const radius = (circles.radius + 0.2) * side;
  const thickness = Math.max(2.5, side / 9);
  for (const [x, y] of centres) {
    const pointAt = (/** @type {number} */ piece) => {
      const angle = (2 * Math.PI * piece) / PIECES;
      return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    };
    for (let piece = 0; piece < PIECES; piece++) {
      const point = pointAt(piece + 0.5);
      const isOnOutline = centres.every((centre) => distance(point, centre) > radius - 0.01);
      // The pieces overlap a little, so that no gaps show between them.
      if (isOnOutline) segment(pointAt(piece - 0.1), pointAt(piece + 1.1), "ring", thickness);
    }
    // A dot in the corner of the central cell shows where the circle belongs.
    disc(x + side * 0.32, y - side * 0.32, side * 0.14, "ring", "#fff");
  }
}

/**
 * Draws a ring on each cell that the caption refers to, and labels each clue or cell that has a
 * coordinate with that coordinate's letter.
 * @type {(tools: Surface, grid: Grid, picture: Picture) => void}
 */
function paintPointers({ disc, ring, write }, { side, middle }, { rings = [], numbers = [] }) {
  for (const pos of rings) {
    ring(...middle(pos), Math.max(side * 0.52, 7), "ring", Math.max(2.5, side / 9));
  }
  for (const [index, [pos]] of numbers.entries()) {
    const [x, y] = middle(pos).map((centre) => centre - side * 0.31);
    disc(x, y, side * 0.18, "text");
    write(COORDINATE_NAMES[index], x, y + side / 80, side * 0.26, "night");
  }
}
