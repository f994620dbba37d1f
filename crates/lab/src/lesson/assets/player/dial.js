// How the thesis turns the mean of the pulls into lamps: it counts around a list, as on a dial.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters use these

/**
 * A small picture of one way to place lamps: a clue with its four neighbours, or a single cell.
 * @type {(tools: Surface, point: number[], size: number, rows: string[], at: Pos, way: Way) => void}
 */
function drawWay(tools, [x, y], size, rows, at, { lamps }) {
  const symbol = rows[at[0]][at[1]];
  const isClue = symbol !== ".";
  const side = isClue ? size / 3 : size / 1.6;
  const offsets = isClue
    ? [
        [0, 0],
        [0, 1],
        [1, 0],
        [0, -1],
        [-1, 0],
      ]
    : [[0, 0]];
  for (const [down, right] of offsets) {
    const [row, col] = [at[0] + down, at[1] + right];
    if (!rows[row]?.[col]) continue;
    const hasLamp = lamps.some((lamp) => lamp[0] === row && lamp[1] === col);
    const middle = [x + right * side, y + down * side];
    const area = {
      left: middle[0] - side / 2,
      top: middle[1] - side / 2,
      width: side,
      height: side,
    };
    tools.box(area, rows[row][col] !== "." ? "wall" : hasLamp ? "lit" : "dark", "grid");
    if (hasLamp) paintLamp(tools, middle, side);
  }
  if (isClue) tools.write(symbol, x, y + side / 20, side * 0.7, "clue");
}

/** @type {(canvas: HTMLCanvasElement, rows: string[], pulls: Pulls, progress: number) => void} */
function drawDial(canvas, rows, { at, ways, mean, steps }, progress) {
  /** More steps than these are not numbered one by one. */
  const MOST_NUMBERED = 18;
  const tools = surface(canvas);
  const { width, height, em, line, disc, box, write } = tools;
  const size = Math.min(height - 1.5 * em, width - 3 * em) / 5;
  const radius = 1.95 * size;
  /** The point so many steps around, and so far from the middle. @type {(step: number, reach: number) => [number, number]} */
  function around(step, reach) {
    const angle = (2 * Math.PI * step) / ways.length;
    return [width / 2 + reach * Math.sin(angle), height / 2 + 0.6 * em - reach * Math.cos(angle)];
  }
  /** The path is a spiral, so that a second turn does not hide the first. @param {number} step */
  const onPath = (step) =>
    around(step, radius * mix(0.63, 0.36, step / Math.max(steps, 1.3 * ways.length)));
  const done = steps * stretch(progress, 0.1, 0.9);

  disc(...around(0, 0), radius, "", "edge", 1);
  for (const [index, way] of ways.entries()) {
    const [x, y] = around(index, radius);
    const isReached = Math.floor(done + 0.01) % ways.length === index;
    const area = {
      left: x - 0.55 * size,
      top: y - 0.55 * size,
      width: 1.1 * size,
      height: 1.1 * size,
    };
    box(area, "dusk", isReached ? "ring" : "edge", isReached ? em / 4 : 1);
    drawWay(tools, [x, y], size, rows, at, way);
    const side = x < width / 2 - 1 ? -1 : 1;
    write(
      `${way.number}`,
      x + side * (0.55 * size + 0.8 * em),
      y,
      1.5 * em,
      isReached ? "ring" : "title",
    );
  }
  const [startX, startY] = around(0, radius);
  write("start", startX, startY - 0.55 * size - 0.6 * em, 0.85 * em, "faint");

  const pieces = Math.ceil(done * 24);
  line(
    Array.from({ length: pieces + 1 }, (_, piece) => onPath(Math.min(done, piece / 24))),
    "ring",
    em / 7,
  );
  disc(...onPath(0), 0.3 * em, "ring");
  for (let step = 1; step <= done + 0.01; step++) {
    if (steps > MOST_NUMBERED && step < steps) continue;
    disc(...onPath(step), 0.62 * em, "night", "ring", em / 10);
    write(`${step}`, ...onPath(step), 0.75 * em, "text");
  }
  const [x, y] = around(0, 0);
  write(decimal(mean), x, y - 0.55 * em, 0.9 * em, "text");
  write(`${steps} ${steps === 1 ? "step" : "steps"}`, x, y + 0.55 * em, 0.9 * em, "ring");
}
