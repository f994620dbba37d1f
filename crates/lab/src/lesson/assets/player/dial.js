// Draws the dial that shows how the solver `thesis` turns a number into lamps.
//
// Each clue or cell has a list of "ways" to place its lamps. The solver computes a mean, rounds it
// to a whole number of steps, and counts that many steps through the list, wrapping around at its
// end. The dial shows the ways on a circle, and animates the counting. `tools` are the drawing
// functions from canvas.js, and `em` is the font size in pixels.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters use these

/**
 * Draws a small picture of one way to place lamps, centred on `point`. If the board `rows` has a
 * clue at `at`, the picture has the clue and its four neighbours. Otherwise it has just that cell.
 * @type {(tools: Surface, point: number[], size: number, rows: string[], at: Pos, way: Way) => void}
 */
function drawWay(tools, [x, y], size, rows, [atRow, atCol], { lamps }) {
  const symbol = rows[atRow][atCol];
  const isClue = symbol !== ".";
  const side = isClue ? size / 3 : size / 1.6;
  const offsets = isClue ? [[0, 0], ...NEIGHBOUR_STEPS] : [[0, 0]];
  for (const [down, right] of offsets) {
    const row = atRow + down;
    const col = atCol + right;
    const isOnBoard = rows[row]?.[col] !== undefined;
    if (!isOnBoard) continue;

    const hasLamp = lamps.some((lamp) => lamp[0] === row && lamp[1] === col);
    let fill = hasLamp ? "lit" : "dark";
    if (rows[row][col] !== ".") fill = "wall";
    const cellX = x + right * side;
    const cellY = y + down * side;
    tools.box(squareAround(cellX, cellY, side), fill, "grid");
    if (hasLamp) paintLamp(tools, [cellX, cellY], side);
  }
  if (isClue) tools.write(symbol, x, y + side / 20, side * 0.7, "clue");
}

/**
 * Draws the dial. As `progress` goes from 0 to 1, a spiral counts the steps around it.
 * @type {(canvas: HTMLCanvasElement, rows: string[], pulls: Pulls, progress: number) => void}
 */
function drawDial(canvas, rows, { at, ways, mean, steps }, progress) {
  /** With more steps than this, only the last step gets a label. */
  const MAX_LABELLED_STEPS = 18;
  /** The spiral is drawn as this many straight pieces for each step. */
  const PIECES_PER_STEP = 24;
  const tools = surface(canvas);
  const { width, height, em, line, disc, ring, box, write } = tools;
  const centreX = width / 2;
  const centreY = height / 2 + 0.6 * em;
  const waySize = Math.min(height - 1.5 * em, width - 3 * em) / 5;
  const radius = 1.95 * waySize;
  const stepsDone = steps * easeBetween(progress, 0.1, 0.9);
  // The small addition makes a step count as complete just before the spiral reaches it.
  const wholeStepsDone = Math.floor(stepsDone + 0.01);

  /**
   * Returns the point that lies `step` steps clockwise from the top, at `reach` from the centre.
   * @type {(step: number, reach: number) => [number, number]}
   */
  function onDial(step, reach) {
    const angle = (2 * Math.PI * step) / ways.length;
    return [centreX + reach * Math.sin(angle), centreY - reach * Math.cos(angle)];
  }

  /**
   * Returns a point of the spiral, which winds inwards so that a second turn does not hide the
   * first.
   * @param {number} step
   */
  function onSpiral(step) {
    const spiralSteps = Math.max(steps, 1.3 * ways.length);
    return onDial(step, radius * lerp(0.63, 0.36, step / spiralSteps));
  }

  // The ways stand around the circle, and the one that the count has reached is highlighted.
  ring(centreX, centreY, radius, "edge", 1);
  for (const [index, way] of ways.entries()) {
    const [x, y] = onDial(index, radius);
    const isReached = index === wholeStepsDone % ways.length;
    const frame = squareAround(x, y, 1.1 * waySize);
    box(frame, "dusk", isReached ? "ring" : "edge", isReached ? em / 4 : 1);
    drawWay(tools, [x, y], waySize, rows, at, way);
    const labelOffset = 0.55 * waySize + 0.8 * em;
    const labelX = x < centreX - 1 ? x - labelOffset : x + labelOffset;
    write(`${way.number}`, labelX, y, 1.5 * em, isReached ? "ring" : "title");
  }
  write("start", centreX, centreY - radius - 0.55 * waySize - 0.6 * em, 0.85 * em, "faint");

  // The spiral has a numbered disc for each step that it has counted.
  const spiral = [];
  for (let piece = 0; piece <= Math.ceil(stepsDone * PIECES_PER_STEP); piece++) {
    spiral.push(onSpiral(Math.min(stepsDone, piece / PIECES_PER_STEP)));
  }
  line(spiral, "ring", em / 7);
  disc(...onSpiral(0), 0.3 * em, "ring");
  for (let step = 1; step <= wholeStepsDone; step++) {
    if (steps > MAX_LABELLED_STEPS && step < steps) continue;
    disc(...onSpiral(step), 0.62 * em, "night", "ring", em / 10);
    write(`${step}`, ...onSpiral(step), 0.75 * em, "text");
  }

  write(formatNumber(mean), centreX, centreY - 0.55 * em, 0.9 * em, "text");
  const stepsText = steps === 1 ? "1 step" : `${steps} steps`;
  write(stepsText, centreX, centreY + 0.55 * em, 0.9 * em, "ring");
}
