// Draws the chart of a search's progress, and fills tables.
//
// The chart has a point for each evaluation, which is the scoring of one guess. A guess's fitness
// counts its faults, so the search ends at 0. The drawing tools come from canvas.js, and `em` is
// the font size in pixels.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters call these

/**
 * Draws fitness against evaluations, up to the evaluation `now`. Each guess is a dot, and a line
 * follows the best fitness so far. The fitness axis is logarithmic, because the last improvements
 * are the smallest.
 * @param {HTMLCanvasElement} canvas
 * @param {Point[]} curve the points of the whole search, which set the scales
 * @param {number} now
 */
function drawCurve(canvas, curve, now) {
  /** The line's colour in the search's first stage and in its second. */
  const STAGE_COLOURS = ["alpha", "open"];
  const { width, height, em, line, segment, disc, write } = surface(canvas);
  const maxFitness = Math.max(2, ...curve.map((point) => Math.ceil(point.fitness)));
  const maxEvaluations = Math.max(2, curve.at(-1)?.evaluations ?? 0);
  const left = 2.4 * em;
  const right = width - 0.5 * em;
  const top = 0.5 * em;
  const bottom = height - 1.6 * em;
  const toX = (/** @type {number} */ evaluations) =>
    lerp(left, right, evaluations / maxEvaluations);
  const toY = (/** @type {number} */ fitness) =>
    lerp(bottom, top, Math.log1p(fitness) / Math.log1p(maxFitness));

  // A power of ten gets a grid line if its label is clear of those at the top and the bottom.
  const hasRoom = (/** @type {number} */ fitness) =>
    Math.min(toY(fitness) - top, bottom - toY(fitness)) > 0.9 * em;
  for (const fitness of [0, ...[1, 10, 100, 1000].filter(hasRoom), maxFitness]) {
    const y = toY(fitness);
    segment([left, y], [right, y], fitness === 0 ? "edge" : "grid", 1);
    write(`${fitness}`, left - 0.4 * em, y, 0.8 * em, "faint", "right");
  }

  const points = curve.filter((point) => point.evaluations <= now);
  const baseline = height - 0.6 * em;
  write(`evaluations: ${now.toLocaleString("en")}`, left, baseline, 0.8 * em, "faint", "left");
  if (points.some((point) => point.stage === 1)) {
    write("stage two", right, baseline, 0.8 * em, STAGE_COLOURS[1], "right");
  }
  for (const { evaluations, fitness } of points) {
    disc(toX(evaluations), toY(fitness), em / 9, "trail");
  }

  // A search can use several populations of guesses, and each has its own stepped line.
  /** @type {Map<number, number[]>} */
  const endOfLine = new Map();
  for (const { evaluations, stage, best, pack_number } of points) {
    const x = toX(evaluations);
    const y = toY(best);
    const [lastX, lastY] = endOfLine.get(pack_number) ?? [x - 2, y];
    line(
      [
        [lastX, lastY],
        [x, lastY],
        [x, y],
      ],
      STAGE_COLOURS[stage],
      em / 5,
    );
    endOfLine.set(pack_number, [x, y]);
  }
}

/**
 * Replaces the contents of a table. The first row and the first column become headings.
 * @param {HTMLElement} table
 * @param {string[][]} rows
 */
function fillTable(table, rows) {
  table.replaceChildren();
  for (const [row, texts] of rows.entries()) {
    const tableRow = document.createElement("tr");
    for (const [column, text] of texts.entries()) {
      const cell = document.createElement(row === 0 || column === 0 ? "th" : "td");
      cell.textContent = text;
      tableRow.append(cell);
    }
    table.append(tableRow);
  }
}
