// The last chapter: one run of two solvers, and then their runs over many seeds.

const SIDES = ["alpha", "beta"];
const BINS = 36;

/** The middle run. One that gave up is slower than any other. @param {(number | null)[]} runs */
function median(runs) {
  const sorted = runs.map((run) => run ?? Infinity).sort((one, other) => (one < other ? -1 : 1));
  return sorted[Math.floor((sorted.length - 1) / 2)];
}

/** Both lanes' runs as stacks of dots. @type {(canvas: HTMLCanvasElement, lanes: Lane[], names: string[], now: number, seeds: number) => void} */
function drawRuns(canvas, lanes, names, now, seeds) {
  const { width, height, em, disc, line, write, dashed } = surface(canvas);
  const all = lanes.flatMap((lane) => [...lane.runs, lane.won_after]);
  const decades = Math.max(1, Math.ceil(Math.log10(Math.max(1, ...all.map((run) => run ?? 1)))));
  const left = em;
  const right = width - (all.includes(null) ? 5 : 2) * em;
  const x = (/** @type {number | null} */ run) =>
    run === null || run === Infinity
      ? width - 2.2 * em
      : left + ((right - left) * Math.log10(Math.max(1, run))) / decades;
  const floor = height - 2.4 * em;
  const step = (right - left) / BINS;
  for (let power = 0; power <= decades; power++) {
    line(
      [
        [x(10 ** power), 0],
        [x(10 ** power), floor],
      ],
      "grid",
      1,
    );
    write(`${10 ** power}`, x(10 ** power), floor + 0.7 * em, 0.8 * em, "faint");
  }
  if (all.includes(null)) write("gave up", x(null), floor + 1.8 * em, 0.8 * em, "faint");
  write("evaluations (fewer is better)", (left + right) / 2, floor + 1.8 * em, 0.8 * em, "faint");

  for (const [side, { runs, won_after }] of lanes.entries()) {
    const top = (floor * side) / 2;
    const base = top + floor / 2 - 1.5 * em;
    line(
      [
        [left, base],
        [right, base],
      ],
      "edge",
      1,
    );
    const bins = runs.map((run) => Math.round((x(run) - left) / step));
    const tallest = Math.max(1, ...bins.map((bin) => bins.filter((other) => other === bin).length));
    const rise = Math.min(step, 0.6 * em, (base - top - 1.6 * em) / tallest);
    for (const [seed, bin] of bins.slice(0, seeds).entries()) {
      const below = bins.slice(0, seed).filter((other) => other === bin).length;
      disc(left + bin * step, base - (below + 0.6) * rise, Math.max(1.5, rise * 0.46), SIDES[side]);
    }
    const middle = median(runs);
    const isComplete = seeds >= runs.length;
    if (isComplete)
      dashed(em / 4, () =>
        line(
          [
            [x(middle), top + 1.4 * em],
            [x(middle), base],
          ],
          "text",
          2,
        ),
      );
    const result = isComplete ? `: median ${middle === Infinity ? "gave up" : middle}` : "";
    write(names[side] + result, left + 0.3 * em, top + 0.7 * em, em, SIDES[side], "left");
    const reached = x(now >= (lanes[side].curve.at(-1)?.evaluations ?? 0) ? won_after : now);
    write("▲", reached, base + 0.6 * em, 0.9 * em, "text");
    const isLeft = reached > width / 2;
    write(
      "this run",
      reached + (isLeft ? -0.7 : 0.7) * em,
      base + 0.65 * em,
      0.8 * em,
      "text",
      isLeft ? "right" : "left",
    );
  }
}

/** @param {HTMLElement} element @param {Talk} talk @returns {Frame[]} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function raceFrames(element, { rows, lanes }) {
  const solvers = lanes.map(({ settings }) => settings.solver);
  const names = solvers.map((solver, side) =>
    solvers[0] === solvers[1]
      ? `${solver} ${side + 1}`
      : ({ gwo: "The wolves", random: "Random guesses" }[solver] ?? solver),
  );
  const ends = lanes.map(({ scenes }) => scenes.at(-1)?.evaluations ?? 0);
  const result = (/** @type {number | null} */ run) =>
    run === null || run === Infinity ? "gave up" : `${run} evaluations`;
  part(element, ".settings").textContent = lanes.map(describeSettings).join("\n");

  /** @type {(title: string, say: string, now: number, seeds: number, seconds?: number) => Frame} */
  const frame = (title, say, now, seeds, seconds = say.length / 18) => ({
    seconds,
    draw() {
      part(element, "h2").textContent = title;
      part(element, ".say").textContent = say;
      for (const [side, figure] of element.querySelectorAll(".runner").entries()) {
        const lane = lanes[side];
        const isOver = now >= ends[side];
        const isPast = (/** @type {Scene} */ scene) =>
          scene.evaluations <= now &&
          !scene.slow &&
          (isOver ? scene.phase !== "answer" || lane.won_after !== null : scene.phase !== "answer");
        const index = now ? lane.scenes.map(isPast).lastIndexOf(true) : 0;
        part(figure, "b").textContent = names[side];
        part(figure, "span").textContent =
          isOver && lane.won_after !== null
            ? `solved in ${ends[side]}`
            : isOver
              ? "gave up"
              : `${now} so far`;
        drawBoard(part(figure, "canvas"), rows, { ...scenePicture(lane, index), numbers: [] });
      }
      drawRuns(part(element, ".runs canvas"), lanes, names, now, seeds);
    },
  });

  const last = Math.max(...ends);
  const stops = [
    ...new Set([
      ...[0.3, 0.6, 1].map((share) => Math.ceil(share * Math.min(...ends))),
      Math.ceil((ends[0] + ends[1]) / 2),
      last,
    ]),
  ];
  const seeds = Math.min(...lanes.map(({ runs }) => runs.length));
  const medians = lanes.map(({ runs }) => median(runs));
  const wins = lanes[0].runs
    .slice(0, seeds)
    .filter((run, seed) => (run ?? Infinity) < (lanes[1].runs[seed] ?? Infinity)).length;
  const both = (/** @type {(number | null)[]} */ runs) =>
    names.map((name, side) => `${name}: ${result(runs[side])}.`).join(" ");
  return [
    frame(
      "Do the wolves matter?",
      "A method should beat a simple rival. Here two solvers get the same board, and the same repair of their guesses. The one that needs fewer evaluations wins.",
      0,
      0,
    ),
    ...stops.map((now) =>
      now < last
        ? frame(
            "One run",
            "The two go at the same pace, and each stops when it has the answer. Each board shows a recent best guess.",
            now,
            0,
            2,
          )
        : frame(
            "One run",
            `${both(lanes.map((lane) => lane.won_after))} But both depend on luck, so one run proves little.`,
            now,
            0,
          ),
    ),
    frame(
      "Ten seeds",
      "Another seed gives other random numbers, and another run. Each dot is one run, placed by the evaluations that it needed. Each step of the axis is ten times as many.",
      last,
      10,
    ),
    frame(
      `${seeds} seeds`,
      `These are the medians. ${both(medians)} The upper one was faster with ${wins} of the ${seeds} seeds. Compare the two heaps, and not two runs.`,
      last,
      Infinity,
    ),
  ];
}
