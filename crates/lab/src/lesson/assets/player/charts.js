// The curve of fitness, and tables.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters call these

/**
 * Draws the points up to `now`. The scale of fitness is logarithmic, since the last steps towards 0
 * are the smallest.
 * @param {HTMLCanvasElement} canvas @param {Point[]} curve @param {number} now
 */
function drawCurve(canvas, curve, now) {
  const STAGE_COLOURS = ["alpha", "open"];
  const { width, height, em, line, disc, write } = surface(canvas);
  const highest = Math.max(2, ...curve.map((point) => Math.ceil(point.fitness)));
  const end = Math.max(2, curve.at(-1)?.evaluations ?? 0);
  const [left, right, top, bottom] = [2.4 * em, width - 0.5 * em, 0.5 * em, height - 1.6 * em];
  const x = (/** @type {number} */ evaluations) => mix(left, right, evaluations / end);
  const y = (/** @type {number} */ fitness) =>
    mix(bottom, top, Math.log1p(fitness) / Math.log1p(highest));

  const powers = [1, 10, 100, 1000].filter(
    (power) => Math.min(y(power) - top, bottom - y(power)) > 0.9 * em,
  );
  for (const fitness of [0, ...powers, highest]) {
    line(
      [
        [left, y(fitness)],
        [right, y(fitness)],
      ],
      fitness ? "grid" : "edge",
      1,
    );
    write(`${fitness}`, left - 0.4 * em, y(fitness), 0.8 * em, "faint", "right");
  }
  const points = curve.filter((point) => point.evaluations <= now);
  const baseline = height - 0.6 * em;
  write(`evaluations: ${now.toLocaleString("en")}`, left, baseline, 0.8 * em, "faint", "left");
  if (points.some((point) => point.stage === 1)) {
    write("stage two", right, baseline, 0.8 * em, STAGE_COLOURS[1], "right");
  }

  for (const { evaluations, fitness } of points) disc(x(evaluations), y(fitness), em / 9, "trail");
  /** The last point of each population. @type {Map<number, number[]>} */
  const last = new Map();
  for (const { evaluations, stage, best, population } of points) {
    const to = [x(evaluations), y(best)];
    const from = last.get(population) ?? [to[0] - 2, to[1]];
    line([from, [to[0], from[1]], to], STAGE_COLOURS[stage], em / 5);
    last.set(population, to);
  }
}

/** The first row and the first column are headings. @param {HTMLElement} table @param {string[][]} rows */
function fillTable(table, rows) {
  const lines = rows.map((cells, row) => {
    const line = document.createElement("tr");
    for (const [column, textContent] of cells.entries()) {
      line.append(
        Object.assign(document.createElement(row && column ? "td" : "th"), { textContent }),
      );
    }
    return line;
  });
  table.replaceChildren(...lines);
}
