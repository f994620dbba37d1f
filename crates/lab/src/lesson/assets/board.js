// Draws a board on a canvas, with the light that its lamps cast.

/** Letters that the formula does not use. */
const COORDINATE_NAMES = "PQRSTUVWYZMN";

const LEADERS = ["alpha", "beta", "delta"];

/** @param {ParentNode} parent @param {string} selector */
// biome-ignore lint/correctness/noUnusedVariables: the other scripts call it
function part(parent, selector) {
  return /** @type {HTMLElement & HTMLCanvasElement & HTMLInputElement} */ (
    parent.querySelector(selector)
  );
}

/** Clears a canvas, and fits its pixels to its box. @param {HTMLCanvasElement} canvas */
function surface(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  [canvas.width, canvas.height] = [width, height].map((it) => Math.round(it * devicePixelRatio));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  const style = getComputedStyle(canvas);
  /** @type {Map<string, string>} */
  const known = new Map();
  /** The theme's colour of this name, as player.css sets it. @param {string} name */
  const colour = (name) => {
    if (!known.has(name)) known.set(name, style.getPropertyValue(`--${name}`) || name);
    return known.get(name) ?? name;
  };
  return {
    pen,
    width,
    height,
    colour,
    em: parseFloat(style.fontSize),
    /** @type {(x: number, y: number, radius: number, fill: string, edge?: string, thickness?: number) => void} */
    disc(x, y, radius, fill, edge = "", thickness = 1) {
      pen.beginPath();
      pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
      Object.assign(pen, {
        fillStyle: colour(fill),
        strokeStyle: colour(edge),
        lineWidth: thickness,
      });
      if (fill) pen.fill();
      if (edge) pen.stroke();
    },
    /** @type {(text: string, x: number, y: number, size: number, fill: string, align?: CanvasTextAlign) => void} */
    write(text, x, y, size, fill, align = "center") {
      const font = `600 ${size}px system-ui, sans-serif`;
      Object.assign(pen, { font, fillStyle: colour(fill), textAlign: align }).fillText(text, x, y);
    },
    /** @type {(points: number[][], edge: string, thickness: number) => void} */
    line(points, edge, thickness) {
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x, y);
      Object.assign(pen, { strokeStyle: colour(edge), lineWidth: thickness }).stroke();
    },
    /** @type {(dash: number, draw: () => void) => void} */
    dashed(dash, draw) {
      pen.setLineDash([dash, dash * 0.7]);
      draw();
      pen.setLineDash([]);
    },
  };
}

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

/** The edge of some overlapping circles, in short lines. @param {number[][]} centres @param {number} radius */
function outlineOf(centres, radius) {
  const turn = (2 * Math.PI) / 120;
  return centres.flatMap(([x, y]) => {
    const at = (/** @type {number} */ step) => [
      x + radius * Math.cos(step * turn),
      y + radius * Math.sin(step * turn),
    ];
    const isOutside = (/** @type {number[]} */ point) =>
      centres.every(
        (other) => Math.hypot(point[0] - other[0], point[1] - other[1]) > radius - 0.01,
      );
    const steps = [...Array(120).keys()].filter((step) => isOutside(at(step + 0.5)));
    return steps.map((step) => [at(step - 0.1), at(step + 1.1)]);
  });
}

/**
 * @param {HTMLCanvasElement} canvas @param {string[]} rows @param {Picture} picture
 * @returns {(pos: Pos) => number[]} where in the viewport a cell's middle is
 */
// biome-ignore lint/correctness/noUnusedVariables: the other scripts call it
function drawBoard(canvas, rows, picture) {
  const { lamps, proposed, crosses, marks, sources, rejected, numbers } = picture;
  const { rings, circles, region, crop } = picture;
  const { pen, width, height, colour, disc, write, line, dashed } = surface(canvas);
  const [[top, bottom], [left, right]] = [rows.length, rows[0].length].map((length, axis) => {
    const used = crop && region?.length ? region.map((pos) => pos[axis]) : [0, length];
    return [Math.max(0, Math.min(...used) - 1), Math.min(length, Math.max(...used) + 2)];
  });
  const fit = Math.min(width / (right - left), height / (bottom - top));
  const side = fit > 12 ? Math.floor(fit) : fit;
  const [x0, y0] = [width - side * (right + left), height - side * (bottom + top)].map((it) =>
    Math.round(it / 2),
  );
  /** @type {(pos: Pos) => [number, number]} */
  const middle = ([row, col]) => [x0 + (col + 0.5) * side, y0 + (row + 0.5) * side];
  const square = (/** @type {Pos} */ pos, /** @type {string} */ fill, inset = 0) => {
    const [x, y] = middle(pos).map((it) => it - side / 2 + inset);
    pen.fillStyle = colour(fill);
    pen.fillRect(x, y, side - 2 * inset, side - 2 * inset);
  };
  /** @type {Pos[]} */
  const cells = [];
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) cells.push([row, col]);
  }
  const symbol = (/** @type {Pos} */ [row, col]) => rows[row][col];
  const outline = [x0 + left * side, y0 + top * side, (right - left) * side, (bottom - top) * side];
  pen.rect(outline[0], outline[1], outline[2], outline[3]);
  pen.save();
  pen.clip();
  Object.assign(pen, { fillStyle: colour("grid") }).fill();

  const lit = litCells(rows, lamps);
  const gap = side > 9 ? Math.max(0.5, side / 50) : -0.25;
  for (const pos of cells) {
    square(pos, symbol(pos) !== "." ? "wall" : lit.has(`${pos}`) ? "lit" : "dark", gap);
  }
  const [centres, radius] = circles ?? [[], 0];
  for (const [row, col] of centres.length ? cells : []) {
    const isInside = centres.some(
      (centre) => Math.hypot(centre[0] - row, centre[1] - col) <= radius,
    );
    if (isInside) square([row, col], "inside");
  }
  const filled = new Set();
  for (const [pos, rank] of sources ?? []) {
    square(pos, rank === null ? "fresh" : LEADERS[rank], side > 9 ? side / 8 : 0);
    filled.add(`${pos}`);
  }
  const marked = new Set(marks?.map(([pos]) => `${pos}`));
  for (const pos of side > 9 ? (crosses ?? []) : []) {
    if (!lit.has(`${pos}`) && !marked.has(`${pos}`)) write("×", ...middle(pos), side * 0.7, "mark");
  }
  for (const pos of lamps) disc(...middle(pos), side * 0.3, "#fff", "#4d2f00", side / 7);
  dashed(side / 7, () => {
    for (const pos of proposed ?? []) disc(...middle(pos), side * 0.3, "", "mark", side / 11);
    for (const pos of side > 14 ? (rejected ?? []).flatMap((choice) => choice.lamps) : []) {
      disc(...middle(pos), side * 0.28, "", "fault", side / 13);
    }
  });
  const takenBack = new Set(rejected?.map(({ at }) => `${at}`));
  for (const [pos, mark] of marks ?? []) {
    if (mark === "unmet" && takenBack.has(`${pos}`) && side > 14) {
      const [x, y] = middle(pos);
      Object.assign(pen, { strokeStyle: colour("fault"), lineWidth: side / 8 });
      pen.strokeRect(x - side * 0.43, y - side * 0.43, side * 0.86, side * 0.86);
    } else if (mark === "unmet") square(pos, "fault", gap);
    if (mark === "clash") disc(...middle(pos), side * 0.3, "#fff", "fault", side / 4);
    if (mark === "trap") disc(...middle(pos), side * 0.42, "", "fault", side / 9);
    if (mark === "dark") disc(...middle(pos), side * 0.16, "fault");
    if (mark === "open") disc(...middle(pos), side * 0.16, "open");
  }
  for (const { at, conflict } of crop ? [] : (rejected ?? [])) {
    // Among many faults, only a clue that seems to have its lamps needs its reason drawn.
    const beside = lamps.filter(
      ([row, col]) => Math.abs(row - at[0]) + Math.abs(col - at[1]) === 1,
    );
    const isNeeded = takenBack.size <= 4 || symbol(at) === `${beside.length}`;
    if (!conflict || `${at}` === `${conflict}` || !isNeeded) continue;
    const [from, to] = [middle(at), middle(conflict)];
    const short = (0.42 * side) / Math.hypot(to[0] - from[0], to[1] - from[1]);
    const along = (/** @type {number} */ share) =>
      from.map((start, axis) => start + share * (to[axis] - start));
    line([along(short), along(1 - short)], "fault", side / 14);
    disc(...to, side * 0.42, "", "fault", side / 14);
  }

  const inPlay = new Set(region?.map(String));
  const touchesRegion = (/** @type {Pos} */ [row, col]) =>
    [-1, 1].some((by) => inPlay.has(`${row + by},${col}`) || inPlay.has(`${row},${col + by}`));
  for (const pos of cells) {
    const isClue = /\d/.test(symbol(pos));
    if (isClue && side > 8) {
      const [x, y] = middle(pos);
      write(symbol(pos), x, y + side / 20, side * 0.62, filled.has(`${pos}`) ? "night" : "#fff");
    }
    const isPlainWall = !isClue && symbol(pos) !== ".";
    if (region && !isPlainWall && !inPlay.has(`${pos}`) && !(isClue && touchesRegion(pos)))
      square(pos, "veil");
  }
  for (const arc of outlineOf(centres.map(middle), (radius + 0.2) * side))
    line(arc, "ring", Math.max(2.5, side / 9));
  pen.restore();
  Object.assign(pen, { strokeStyle: colour("edge"), lineWidth: 1 });
  pen.strokeRect(outline[0] + 0.5, outline[1] + 0.5, outline[2] - 1, outline[3] - 1);
  for (const pos of rings ?? []) {
    disc(...middle(pos), Math.max(side * 0.68, 5), "", "ring", Math.max(2, side / 9));
  }
  for (const [index, [pos]] of !crop && numbers && numbers.length <= 12 ? numbers.entries() : []) {
    const [x, y] = middle(pos).map((centre) => centre - side * 0.31);
    disc(x, y, side * 0.18, "text");
    write(COORDINATE_NAMES[index], x, y + side / 80, side * 0.26, "night");
  }
  const box = canvas.getBoundingClientRect();
  return (pos) => [box.left + middle(pos)[0], box.top + middle(pos)[1]];
}
