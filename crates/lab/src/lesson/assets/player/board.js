// Draws a board on a canvas, with the light that its lamps cast.
// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these

/** Letters that the formula does not use. */
const COORDINATE_NAMES = "PQRSTUVWYZMN";
/** A cell with fewer pixels has no room for a clue, so its board is drawn as a sketch. */
const SMALLEST_CLEAR_CELL = 9;

/** The cells that these lamps light, as `row,col`. @param {string[]} rows @param {Pos[]} lamps */
function litCells(rows, lamps) {
  const lit = new Set();
  for (const lamp of lamps) {
    for (const way of [-1, 1]) {
      for (const axis of [0, 1]) {
        for (const at = [...lamp]; rows[at[0]]?.[at[1]] === "."; at[axis] += way) lit.add(`${at}`);
      }
    }
  }
  return lit;
}

/** @type {(cells: Pos[], others: Pos[]) => Pos[]} */
function without(cells, others) {
  const known = new Set(others.map(String));
  return cells.filter((cell) => !known.has(`${cell}`));
}

/** @type {(rows: string[]) => Pos[]} */
const cellsOf = (rows) =>
  rows.flatMap((text, row) => [...text].map((_, col) => /** @type {Pos} */ ([row, col])));

/**
 * The lamps of a picture, each with its size from 0 to 1. While the picture changes, the old lamps
 * shrink away first, and then the new ones grow, one after another.
 * @param {Picture} picture @returns {[Pos, number][]}
 */
function lampSizes({ lamps, earlier = lamps, progress = 1 }) {
  const [leaving, coming] = [without(earlier, lamps), without(lamps, earlier)];
  const leavingSize = 1 - (coming.length ? stretch(progress, 0, 0.4) : stretch(progress, 0.5, 1));
  const start = leaving.length ? 0.4 : 0;
  /** @type {[Pos, number][]} */
  const sizes = without(lamps, coming).map((lamp) => [lamp, 1]);
  for (const lamp of leaving) sizes.push([lamp, leavingSize]);
  for (const [index, lamp] of coming.entries()) {
    const turn = mix(start, 0.75, index / coming.length);
    sizes.push([lamp, stretch(progress, turn, turn + 0.25)]);
  }
  return sizes.filter(([, size]) => size > 0);
}

/** Where the cells of a board lie within an area. @param {Surface} tools @param {Area} area @param {string[]} rows @param {Picture} picture */
function layOutBoard({ pen, colour }, area, rows, picture) {
  const side = Math.min(area.width / rows[0].length, area.height / rows.length);
  const [width, height] = [side * rows[0].length, side * rows.length];
  const left = area.left + (area.width - width) / 2;
  const top = area.top + (area.height - height) / 2;
  const isSketch = picture.isSketch || side < SMALLEST_CLEAR_CELL;
  const gap = isSketch ? 0 : 1;
  /** @type {(pos: Pos) => [number, number]} */
  const middle = ([row, col]) => [left + (col + 0.5) * side, top + (row + 0.5) * side];
  return {
    area: { left, top, width, height },
    isSketch,
    side,
    middle,
    /** @type {(x: number, y: number) => Pos} */
    cellAt: (x, y) => [Math.floor((y - top) / side), Math.floor((x - left) / side)],
    /** Its edges are on whole pixels, which keeps them sharp. @type {(pos: Pos, fill: string, inset?: number) => void} */
    square(pos, fill, inset = 0) {
      const [x, y] = middle(pos).map((it) => Math.round(it - side / 2 + inset));
      const [right, bottom] = middle(pos).map((it) => Math.round(it + side / 2 - inset));
      pen.fillStyle = colour(fill);
      pen.fillRect(x + gap, y + gap, right - x - gap, bottom - y - gap);
    },
  };
}

/** Draws a board that fills its canvas. @type {(canvas: HTMLCanvasElement, rows: string[], picture: Picture) => Grid} */
function drawBoard(canvas, rows, picture) {
  const tools = surface(canvas);
  return paintBoard(
    tools,
    { left: 0, top: 0, width: tools.width, height: tools.height },
    rows,
    picture,
  );
}

/** @type {(tools: Surface, area: Area, rows: string[], picture: Picture) => Grid} */
function paintBoard(tools, area, rows, picture) {
  const grid = layOutBoard(tools, area, rows, picture);
  const lamps = lampSizes(picture);
  const shining = lamps.filter(([, size]) => size > 0.5).map(([lamp]) => lamp);
  const lit = litCells(rows, shining);
  // The marks are those of the finished picture.
  const marks = (picture.progress ?? 1) < 1 ? [] : (picture.marks ?? []);
  const now = {
    ...picture,
    marks,
    changed: without(picture.changed ?? [], without(picture.lamps, shining)),
  };

  tools.box(grid.area, "grid", "edge");
  tools.pen.save();
  tools.pen.clip();
  if (grid.isSketch) {
    paintSketch(tools, grid, rows, now, lamps, lit);
  } else {
    paintCells(tools, grid, rows, now, lit);
    paintLamps(tools, grid, now, lamps);
    paintMarks(tools, grid, marks);
    paintClues(tools, grid, rows, now);
  }
  paintCircles(tools, grid, picture.circles ?? [[], 0]);
  tools.pen.restore();
  paintPointers(tools, grid, picture);
  return grid;
}

/**
 * A board whose cells are tiny. Its walls and its light are muted, so that the eye finds the lamps
 * that have changed and the faults.
 * @type {(tools: Surface, grid: Grid, rows: string[], picture: Picture, lamps: [Pos, number][], lit: Set<string>) => void}
 */
function paintSketch({ disc }, { side, middle, square }, rows, { changed, marks }, lamps, lit) {
  for (const pos of cellsOf(rows)) {
    const isWall = rows[pos[0]][pos[1]] !== ".";
    square(pos, isWall ? "sketch-wall" : lit.has(`${pos}`) ? "sketch-lit" : "sketch-dark");
  }
  for (const [pos, size] of lamps) disc(...middle(pos), side * 0.26 * size, "sketch-lamp");
  for (const pos of changed ?? []) disc(...middle(pos), side * 0.42, "new");
  for (const [pos, mark] of marks ?? []) {
    disc(
      ...middle(pos),
      side * (mark === "dark" ? 0.25 : 0.55),
      mark === "open" ? "open" : "fault",
    );
  }
}

/** @type {(tools: Surface, grid: Grid, rows: string[], picture: Picture, lit: Set<string>) => void} */
function paintCells({ write }, { side, middle, square }, rows, picture, lit) {
  const [centres, radius] = picture.circles ?? [[], 0];
  for (const pos of cellsOf(rows)) {
    square(pos, rows[pos[0]][pos[1]] !== "." ? "wall" : lit.has(`${pos}`) ? "lit" : "dark");
    if (centres.some((centre) => distance(centre, pos) <= radius)) square(pos, "inside");
  }
  for (const pos of picture.changed ?? []) square(pos, "new");
  for (const [pos, rank] of picture.sources ?? []) {
    square(pos, rank === null ? "fresh" : LEADERS[rank], side / 8);
  }
  const marked = picture.marks?.map(([pos]) => pos) ?? [];
  for (const pos of without(picture.crosses ?? [], marked)) {
    if (!lit.has(`${pos}`)) write("×", ...middle(pos), side * 0.7, "mark");
  }
}

/** @type {(tools: Surface, point: number[], side: number) => void} */
function paintLamp({ disc }, [x, y], side) {
  disc(x, y, side * 0.3, "#fff", "#4d2f00", side / 7);
}

/** @type {(tools: Surface, grid: Grid, picture: Picture, lamps: [Pos, number][]) => void} */
function paintLamps(tools, { side, middle }, { proposed = [] }, lamps) {
  const { disc, dashed } = tools;
  for (const [pos, size] of lamps) paintLamp(tools, middle(pos), side * size);
  for (const pos of proposed) {
    disc(...middle(pos), side * 0.3, "", "night", side / 6);
    dashed(side / 7, () => disc(...middle(pos), side * 0.3, "", "text", side / 11));
  }
}

/** @type {(tools: Surface, grid: Grid, marks: Wolf["marks"]) => void} */
function paintMarks({ disc, box, write }, { side, middle, square }, marks) {
  for (const [pos, mark] of marks) {
    const [x, y] = middle(pos);
    if (mark === "unmet" || mark === "stuck") square(pos, "unmet");
    if (mark === "stuck") write("?", x, y + side / 20, side * 0.62, "#fff");
    if (mark === "clash") disc(x, y, side * 0.3, "#fff", "fault", side / 4);
    if (mark === "dark") disc(x, y, side * 0.16, "fault");
    if (mark === "open") disc(x, y, side * 0.16, "open");
    if (mark === "blocking") {
      const inner = side * 0.82;
      const frame = { left: x - inner / 2, top: y - inner / 2, width: inner, height: inner };
      box(frame, "", "fault", side / 6);
    }
  }
  // A trap lies on a place that has another mark too, so it is drawn last and in another colour.
  for (const [pos, mark] of marks) {
    if (mark === "trap") disc(...middle(pos), side * 0.4, "", "trap", side / 10);
  }
}

/** Writes the clues, and dims what lies outside the region. @type {(tools: Surface, grid: Grid, rows: string[], picture: Picture) => void} */
function paintClues({ write }, { side, middle, square }, rows, { sources, region }) {
  const filled = new Set(sources?.map(([pos]) => `${pos}`));
  const inPlay = new Set(region?.map(String));
  const touchesRegion = (/** @type {Pos} */ [row, col]) =>
    [-1, 1].some((by) => inPlay.has(`${row + by},${col}`) || inPlay.has(`${row},${col + by}`));
  for (const pos of cellsOf(rows)) {
    const symbol = rows[pos[0]][pos[1]];
    const isClue = /\d/.test(symbol);
    if (isClue) {
      const [x, y] = middle(pos);
      write(symbol, x, y + side / 20, side * 0.62, filled.has(`${pos}`) ? "night" : "clue");
    }
    const isAside = isClue ? !touchesRegion(pos) : symbol === "." && !inPlay.has(`${pos}`);
    if (inPlay.size && isAside) square(pos, "veil");
  }
}

/** The encircling step's rings, with one edge around those that overlap. @type {(tools: Surface, grid: Grid, circles: [Pos[], number]) => void} */
function paintCircles({ line, disc }, { side, middle }, [cells, reach]) {
  const PIECES = 120;
  const centres = cells.map(middle);
  const radius = (reach + 0.2) * side;
  for (const [x, y] of centres) {
    const at = (/** @type {number} */ piece) => {
      const angle = (2 * Math.PI * piece) / PIECES;
      return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    };
    for (let piece = 0; piece < PIECES; piece++) {
      const point = at(piece + 0.5);
      const isOutside = centres.every((other) => distance(point, other) > radius - 0.01);
      if (isOutside) line([at(piece - 0.1), at(piece + 1.1)], "ring", Math.max(2.5, side / 9));
    }
    disc(x + side * 0.32, y - side * 0.32, side * 0.14, "ring", "#fff");
  }
}

/** Rings what the caption speaks of, and gives each coordinate its letter. @type {(tools: Surface, grid: Grid, picture: Picture) => void} */
function paintPointers({ disc, write }, { side, middle }, { rings = [], numbers = [] }) {
  for (const pos of rings) {
    disc(...middle(pos), Math.max(side * 0.52, 7), "", "ring", Math.max(2.5, side / 9));
  }
  for (const [index, [pos]] of numbers.entries()) {
    const [x, y] = middle(pos).map((centre) => centre - side * 0.31);
    disc(x, y, side * 0.18, "text");
    write(COORDINATE_NAMES[index], x, y + side / 80, side * 0.26, "night");
  }
}
