// Draws a board on a canvas, with the light that its lamps cast.

const COLOURS = {
  wall: "#04060c",
  dark: "#4a5578",
  lit: "#ffe483",
  line: "#262e49",
  text: "#eef1fb",
  faint: "#a3acce",
  fault: "#ff3b52",
  open: "#8fe3ff",
  ring: "#ff5df0",
  leaders: ["#ffa426", "#3fb9ff", "#45dd8a"],
  fresh: "#b78cff",
};

/** Clears a canvas, and fits its pixels to its box. @param {HTMLCanvasElement} canvas */
function surface(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  [canvas.width, canvas.height] = [width, height].map((it) => Math.round(it * devicePixelRatio));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  return {
    pen,
    width,
    height,
    em: parseFloat(getComputedStyle(canvas).fontSize),
    /** @type {(x: number, y: number, radius: number, fill: string, edge?: string, thickness?: number) => void} */
    disc(x, y, radius, fill, edge, thickness = 1) {
      pen.beginPath();
      pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: thickness });
      if (fill) pen.fill();
      if (edge) pen.stroke();
    },
    /** @type {(text: string, x: number, y: number, size: number, colour: string, align?: CanvasTextAlign) => void} */
    write(text, x, y, size, colour, align = "center") {
      const font = `600 ${size}px system-ui, sans-serif`;
      Object.assign(pen, { font, fillStyle: colour, textAlign: align }).fillText(text, x, y);
    },
    /** @type {(points: number[][], colour: string, thickness: number) => void} */
    line(points, colour, thickness) {
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x, y);
      Object.assign(pen, { strokeStyle: colour, lineWidth: thickness }).stroke();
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

/**
 * @param {HTMLCanvasElement} canvas @param {string[]} rows @param {Picture} picture
 * @returns {(pos: Pos) => number[]} where in the viewport a cell's middle is
 */
// biome-ignore lint/correctness/noUnusedVariables: lane.js and page.js call it
function drawBoard(canvas, rows, { lamps, crosses, marks, sources, rings, region, crop }) {
  const { pen, width, height, disc, write } = surface(canvas);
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
  const square = (/** @type {Pos} */ pos, /** @type {string} */ colour, inset = 0) => {
    const [x, y] = middle(pos).map((it) => it - side / 2 + inset);
    pen.fillStyle = colour;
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
  Object.assign(pen, { fillStyle: COLOURS.line }).fill();

  const [lit, gap] = [litCells(rows, lamps), side > 9 ? Math.max(0.5, side / 50) : -0.25];
  for (const pos of cells) {
    const floor = lit.has(`${pos}`) ? COLOURS.lit : COLOURS.dark;
    square(pos, symbol(pos) === "." ? floor : COLOURS.wall, gap);
  }
  const filled = new Set();
  for (const [pos, rank] of sources ?? []) {
    square(pos, rank === null ? COLOURS.fresh : COLOURS.leaders[rank], side > 9 ? side / 8 : 0);
    filled.add(`${pos}`);
  }
  for (const pos of side > 9 ? (crosses ?? []) : []) {
    if (!lit.has(`${pos}`)) write("×", ...middle(pos), side * 0.7, COLOURS.faint);
  }
  for (const pos of lamps) disc(...middle(pos), side * 0.3, "#fff", "#4d2f00", side / 7);
  for (const [pos, mark] of marks ?? []) {
    if (mark === "unmet") square(pos, COLOURS.fault, gap);
    if (mark === "clash") disc(...middle(pos), side * 0.3, "#fff", COLOURS.fault, side / 4);
    if (mark === "trap") disc(...middle(pos), side * 0.42, "", COLOURS.fault, side / 9);
    if (mark === "dark") disc(...middle(pos), side * 0.16, COLOURS.fault);
    if (mark === "open") disc(...middle(pos), side * 0.16, COLOURS.open);
  }

  const inPlay = new Set(region?.map(String));
  const touchesRegion = (/** @type {Pos} */ [row, col]) =>
    [-1, 1].some((by) => inPlay.has(`${row + by},${col}`) || inPlay.has(`${row},${col + by}`));
  for (const pos of cells) {
    const isClue = /\d/.test(symbol(pos));
    if (isClue && side > 8) {
      const [x, y] = middle(pos);
      write(symbol(pos), x, y + side / 20, side * 0.68, filled.has(`${pos}`) ? "#000" : "#fff");
    }
    if (region && !inPlay.has(`${pos}`) && !(isClue && touchesRegion(pos)))
      square(pos, "#0f1424a8");
  }
  pen.restore();
  Object.assign(pen, { strokeStyle: COLOURS.dark, lineWidth: 1 });
  pen.strokeRect(outline[0] + 0.5, outline[1] + 0.5, outline[2] - 1, outline[3] - 1);
  for (const pos of rings ?? []) {
    disc(...middle(pos), Math.max(side * 0.68, 5), "", COLOURS.ring, Math.max(2, side / 9));
  }
  const box = canvas.getBoundingClientRect();
  return (pos) => [box.left + middle(pos)[0], box.top + middle(pos)[1]];
}
