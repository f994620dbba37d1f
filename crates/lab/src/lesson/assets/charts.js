// The curve of fitness, and tables.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters call these

/** Each stage has a band with its own scale. @param {HTMLCanvasElement} canvas @param {Point[]} curve @param {number} now */
function drawCurve(canvas, curve, now) {
  const { width, height, em, line, disc, write } = surface(canvas);
  const stages = [0, 1].filter((stage) => curve.some((point) => point.stage === stage));
  const tops = [0, 1].map((stage) =>
    Math.max(1, ...curve.map((point) => (point.stage === stage ? Math.ceil(point.fitness) : 0))),
  );
  const end = Math.max(2, curve.at(-1)?.evaluations ?? 0);
  const left = 2.4 * em;
  const right = width - (stages.length > 1 ? 5 : 0.5) * em;
  const band = (height - 1.2 * em) / stages.length;
  const x = (/** @type {number} */ evaluations) => left + ((right - left) * evaluations) / end;
  /** @type {(stage: number, fitness: number) => number} */
  const y = (stage, fitness) =>
    band * (stages.indexOf(stage) + 1) - 0.45 * em - ((band - em) * fitness) / tops[stage];
  for (const stage of stages) {
    for (const fitness of [0, tops[stage]]) {
      line(
        [left, right].map((across) => [across, y(stage, fitness)]),
        "edge",
        1,
      );
      write(`${fitness}`, left - 0.4 * em, y(stage, fitness), 0.8 * em, "faint", "right");
    }
    const name = stages.length > 1 ? ["stage one", "stage two"][stage] : "";
    write(name, right + 0.4 * em, y(stage, tops[stage] / 2), 0.8 * em, "faint", "left");
  }
  write(
    `evaluations: ${now.toLocaleString("en")}`,
    (left + right) / 2,
    height - 0.6 * em,
    0.8 * em,
    "faint",
  );

  /** The last point of each population. @type {Map<number, number[]>} */
  const last = new Map();
  const points = curve.filter((point) => point.evaluations <= now);
  for (const { evaluations, stage, best, population } of points) {
    const to = [x(evaluations), y(stage, best)];
    const from = last.get(population) ?? [to[0] - 2, to[1]];
    line([from, [to[0], from[1]], to], "alpha", em / 5);
    last.set(population, to);
  }
  for (const { evaluations, stage, fitness } of points) {
    disc(x(evaluations), y(stage, fitness), em / 7, "text");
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

/** The published step for one coordinate, as the rows of a table. @param {Pulls} pulls */
function pullRows({ from, each, mean }) {
  const text = (/** @type {number} */ value) =>
    (Number.isInteger(value) ? `${value}` : value.toFixed(2)).replace("-", "−");
  const rows = each.map(({ leader, big_a, big_c, target }, rank) => [
    LEADERS[rank],
    ...[leader, big_a, big_c, target].map(text),
  ]);
  const last = each.length === 3 ? [["mean", "", "", "", text(mean)]] : [];
  return [[`x = ${text(from)}`, "L", "A", "C", "L − A·|C·L − x|"], ...rows, ...last];
}
