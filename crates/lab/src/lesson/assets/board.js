// Draws a board on a canvas, with the light that its lamps cast.

/** Letters that the formula does not use. */
const COORDINATE_NAMES = "PQRSTUVWYZMN";

const LEADERS = ["alpha", "beta", "delta"];

/** @param {ParentNode} parent @param {string} selector */
function part(parent, selector) {
  return /** @type {HTMLElement & HTMLCanvasElement & HTMLInputElement} */ (
    parent.querySelector(selector)
  );
}

/** Sets the text of some parts. @param {ParentNode} parent @param {Record<string, string>} texts */
// biome-ignore lint/correctness/noUnusedVariables: the other scripts call it
function setTexts(parent, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    // A screen reader repeats what is set again.
    if (part(parent, selector).textContent !== text) part(parent, selector).textContent = text;
  }
}

/** @type {(one: number[], other: number[]) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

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
      centres.every((other) => distance(point, other) > radius - 0.01);
    const steps = [...Array(120).keys()].filter((step) => isOutside(at(step + 0.5)));
    return steps.map((step) => [at(step - 0.1), at(step + 1.1)]);
  });
}

/**
 * @param {HTMLCanvasElement} canvas @param {string[]} rows @param {Picture} picture
 * @returns {(x: number, y: number) => Pos} the cell at a point of the canvas
 */
// biome-ignore lint/correctness/noUnusedVariables: the other scripts call it
function drawBoard(canvas, rows, picture) {
  const { lamps, proposed, crosses, marks, sources, numbers } = picture;
  const { rings, circles, region, differences } = picture;
  const { pen, width, height, colour, disc, write, line, dashed } = surface(canvas);
  const side = Math.min(width / rows[0].length, height / rows.length);
  const left = (width - side * rows[0].length) / 2;
  const top = (height - side * rows.length) / 2;
  /** @type {(pos: Pos) => [number, number]} */
  const middle = ([row, col]) => [left + (col + 0.5) * side, top + (row + 0.5) * side];
  /** Its edges are on whole pixels, which keeps them sharp. */
  const square = (/** @type {Pos} */ pos, /** @type {string} */ fill, inset = 0) => {
    const [x, y] = middle(pos).map((it) => Math.round(it - side / 2 + inset));
    const [right, bottom] = middle(pos).map((it) => Math.round(it + side / 2 - inset));
    const gap = side > 9 ? 1 : 0;
    pen.fillStyle = colour(fill);
    pen.fillRect(x + gap, y + gap, right - x - gap, bottom - y - gap);
  };
  const cells = rows.flatMap((text, row) =>
    [...text].map((_, col) => /** @type {Pos} */ ([row, col])),
  );
  const symbol = (/** @type {Pos} */ [row, col]) => rows[row][col];
  pen.rect(left, top, width - 2 * left, height - 2 * top);
  Object.assign(pen, { fillStyle: colour("grid"), strokeStyle: colour("edge") }).fill();
  pen.stroke();
  pen.save();
  pen.clip();

  const lit = litCells(rows, lamps);
  for (const pos of cells) {
    square(pos, symbol(pos) !== "." ? "wall" : lit.has(`${pos}`) ? "lit" : "dark");
  }
  for (const pos of differences ?? []) square(pos, "difference", -0.5);
  const [centres, radius] = circles ?? [[], 0];
  for (const pos of centres.length ? cells : []) {
    if (centres.some((centre) => distance(centre, pos) <= radius)) square(pos, "inside");
  }
  for (const [pos, rank] of sources ?? []) {
    square(pos, rank === null ? "fresh" : LEADERS[rank], side > 9 ? side / 8 : 0);
  }
  const marked = new Set(marks?.map(([pos]) => `${pos}`));
  for (const pos of side > 9 ? (crosses ?? []) : []) {
    if (!lit.has(`${pos}`) && !marked.has(`${pos}`)) write("×", ...middle(pos), side * 0.7, "mark");
  }
  for (const pos of lamps) disc(...middle(pos), side * 0.3, "#fff", "#4d2f00", side / 7);
  for (const pos of proposed ?? []) disc(...middle(pos), side * 0.3, "", "night", side / 6);
  dashed(side / 7, () => {
    for (const pos of proposed ?? []) disc(...middle(pos), side * 0.3, "", "text", side / 11);
  });
  for (const [pos, mark] of marks ?? []) {
    if (mark === "unmet") square(pos, "unmet");
    if (mark === "clash") disc(...middle(pos), side * 0.3, "#fff", "fault", side / 4);
    if (mark === "trap") disc(...middle(pos), side * 0.42, "", "fault", side / 9);
    if (mark === "dark") disc(...middle(pos), side * 0.16, "fault");
    if (mark === "open") disc(...middle(pos), side * 0.16, "open");
  }

  const filled = new Set(sources?.map(([pos]) => `${pos}`));
  const inPlay = new Set(region?.map(String));
  const touchesRegion = (/** @type {Pos} */ [row, col]) =>
    [-1, 1].some((by) => inPlay.has(`${row + by},${col}`) || inPlay.has(`${row},${col + by}`));
  for (const pos of cells) {
    const isClue = /\d/.test(symbol(pos));
    if (isClue && side > 8) {
      const [x, y] = middle(pos);
      write(symbol(pos), x, y + side / 20, side * 0.62, filled.has(`${pos}`) ? "night" : "clue");
    }
    const isAside = isClue ? !touchesRegion(pos) : symbol(pos) === "." && !inPlay.has(`${pos}`);
    if (inPlay.size && isAside) square(pos, "veil");
  }
  for (const arc of outlineOf(centres.map(middle), (radius + 0.2) * side)) {
    line(arc, "ring", Math.max(2.5, side / 9));
  }
  for (const [x, y] of centres.map(middle)) {
    disc(x + side * 0.32, y - side * 0.32, side * 0.16, "ring", "#fff");
  }
  pen.restore();
  for (const pos of rings ?? []) {
    disc(...middle(pos), Math.max(side * 0.68, 5), "", "ring", Math.max(2, side / 9));
  }
  for (const [index, [pos]] of (numbers ?? []).entries()) {
    const [x, y] = middle(pos).map((centre) => centre - side * 0.31);
    disc(x, y, side * 0.18, "text");
    write(COORDINATE_NAMES[index], x, y + side / 80, side * 0.26, "night");
  }
  return (x, y) => [Math.floor((y - top) / side), Math.floor((x - left) / side)];
}
