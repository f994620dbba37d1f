// Shows the Grey Wolf Optimizer's formula for one coordinate, on a number line and in a table.
//
// A wolf (a guess) has the value x, and each of the three best wolves, the leaders, has a value L.
// A leader pulls the wolf to L − A·|C·L − x|, where A and C are random. The lesson builds this up
// in four parts. The "ghost" is C·L, the "gap" is |C·L − x|, "scale" multiplies the gap by A, and
// "mean" averages the three pulls. `shares` says how much of each part is drawn, from 0 to 1.
//
// `tools` are the drawing functions from canvas.js, and `em` is the font size in pixels.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters use these

/**
 * The parts of the formula, in the order in which they are worked out.
 * @type {FormulaPart[]}
 */
const FORMULA_PARTS = ["ghost", "gap", "scale", "mean"];

/**
 * Returns the shares for an animation in which the parts from `first` to `last` appear one after
 * another. Earlier parts are complete from the start, and later ones stay hidden.
 * @type {(first: FormulaPart, last: FormulaPart, progress: number) => Shares}
 */
function formulaShares(first, last, progress) {
  const start = FORMULA_PARTS.indexOf(first);
  const animatedParts = FORMULA_PARTS.indexOf(last) - start + 1;
  // This time runs from 0 to the number of animated parts, so each part takes one unit of it.
  const time = progress * animatedParts;
  const [ghost, gap, scale, mean] = FORMULA_PARTS.map((_, index) =>
    easeBetween(time, index - start, index - start + 1),
  );
  return { ghost, gap, scale, mean };
}

/**
 * Draws a number line, with a row above it for each leader's pull. The line covers every value that
 * is drawn, and at least `minRange`.
 * @type {(canvas: HTMLCanvasElement, step: Step, shares: Shares, minRange: number[]) => void}
 */
function drawPullLines(canvas, { from, each, mean }, shares, minRange) {
  const tools = surface(canvas);
  const { width, height, em, segment, disc, write, dashed, faded } = tools;
  const leaders = each.map((pull) => pull.leader);
  const ghosts = each.map((pull) => pull.big_c * pull.leader);
  const targets = shares.scale > 0 ? each.map((pull) => pull.target) : [];
  const values = [...minRange, from, ...leaders, ...ghosts, ...targets];
  const low = Math.floor(Math.min(...values));
  const high = Math.ceil(Math.max(...values));
  const toX = (/** @type {number} */ value) =>
    lerp(1.6 * em, width - 1.6 * em, (value - low) / (high - low));
  const axisY = height - 1.4 * em;
  const rowHeight = Math.min(9 * em, (axisY - 1.2 * em) / each.length);
  const top = axisY - rowHeight * each.length;

  // The ticks are at whole numbers, far enough apart for their labels.
  segment([0, axisY], [width, axisY], "edge", 1);
  const tickStep = Math.ceil(((high - low) * 2.2 * em) / width);
  for (let tick = Math.ceil(low / tickStep) * tickStep; tick <= high; tick += tickStep) {
    segment([toX(tick), top], [toX(tick), axisY + 0.25 * em], "grid", 1);
    write(formatNumber(tick), toX(tick), axisY + 0.85 * em, 0.8 * em, "faint");
  }

  const wolfX = toX(from);
  dashed(em / 4, () => segment([wolfX, top], [wolfX, axisY], "text", em / 12));
  write("x", wolfX, top - 0.6 * em, em, "text");
  disc(wolfX, axisY, 0.36 * em, "text", "night", 2);

  for (const [rank, pull] of each.entries()) {
    const row = { toX, middleY: top + (rank + 0.5) * rowHeight, height: rowHeight };
    drawOnePull(tools, row, from, pull, rank, shares);
  }

  // If the label "mean" would overlap the label "x", it moves away from that.
  const meanX = toX(mean);
  let labelX = meanX;
  if (Math.abs(meanX - wolfX) < 2.2 * em) labelX += mean < from ? -2 * em : 2 * em;
  faded(shares.mean, () => {
    segment([meanX, top], [meanX, axisY], "text", em / 8);
    disc(meanX, axisY, 0.45 * em, "night", "text", em / 5);
    write("mean", labelX, top - 0.6 * em, 0.9 * em, "text");
  });
}

/**
 * Draws how the leader of this `rank` pulls a wolf whose value is `from`.
 * @type {(tools: Surface, row: PullRow, from: number, pull: Step["each"][0], rank: number, shares: Shares) => void}
 */
function drawOnePull(tools, { toX, middleY, height }, from, pull, rank, shares) {
  const { em, segment, disc, write, arrow, dashed, faded } = tools;
  const radius = Math.min(0.75 * em, height / 4.5);
  const thickness = 0.6 * radius;
  const upperY = middleY - 1.2 * radius;
  const lowerY = middleY + 1.2 * radius;
  const wolfX = toX(from);
  const leaderX = toX(pull.leader);
  const ghostX = lerp(leaderX, toX(pull.big_c * pull.leader), shares.ghost);
  const targetX = lerp(leaderX, toX(pull.target), shares.scale);

  // The upper line has the ghost, and the gap from the wolf to it.
  segment([wolfX, upperY], [lerp(wolfX, ghostX, shares.gap), upperY], "gap", thickness);
  dashed(em / 5, () => {
    segment([leaderX, lowerY], [ghostX, upperY], "ghost", em / 12);
    disc(ghostX, upperY, radius, "night", "ghost", em / 7);
  });
  write(LEADER_LETTERS[rank], ghostX, upperY, 1.3 * radius, "ghost");

  // The lower line has the leader, and an arrow from the edge of its disc to the pull's target.
  drawLeader(tools, [leaderX, lowerY], rank, radius);
  const arrowStartX = clampBetween(targetX, leaderX - radius, leaderX + radius);
  arrow([arrowStartX, lowerY], [targetX, lowerY], "scale", thickness);
  faded(shares.scale, () => disc(targetX, lowerY, 0.45 * radius, "night", LEADERS[rank], em / 7));

  const hasRoomForLabels = height > 6 * em;
  if (!hasRoomForLabels) return;
  /** @type {(text: string, x: number, y: number, fill: string, opacity: number) => void} */
  const label = (text, x, y, fill, opacity) =>
    faded(opacity, () => write(text, x, y, 0.9 * em, fill));
  label("C·L", ghostX + 2 * em, upperY, "ghost", shares.ghost);
  label("|C·L − x|", (wolfX + ghostX) / 2, upperY - 1.3 * em, "gap", shares.gap);
  label("L", leaderX, lowerY + 1.4 * em, LEADERS[rank], 1);
  const wouldOverlapL = Math.abs(targetX - leaderX) < 1.6 * em;
  label("pull", targetX, lowerY + (wouldOverlapL ? 2.4 : 1.4) * em, "scale", shares.scale);
}

/**
 * Fills a table with the formula's values for each leader. The columns for the parts after `last`
 * stay blank.
 * @type {(table: HTMLElement, step: Step, last: FormulaPart) => void}
 */
function fillPullTable(table, { from, each, mean }, last) {
  const FILLED_COLUMNS = { ghost: 4, gap: 5, scale: 7, mean: 7 };
  const rows = [[`x = ${formatNumber(from)}`, "L", "C", "C·L", "|C·L − x|", "A", "pull"]];
  for (const [rank, { leader, big_a, big_c, target }] of each.entries()) {
    const ghost = big_c * leader;
    const values = [leader, big_c, ghost, Math.abs(ghost - from), big_a, target];
    rows.push([LEADERS[rank], ...values.map(formatNumber)]);
  }
  if (last === "mean") rows.push(["mean", "", "", "", "", "", formatNumber(mean)]);
  for (const cells of rows) cells.fill("", FILLED_COLUMNS[last]);
  fillTable(table, rows);
}
