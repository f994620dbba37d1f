// The last chapter: which parts of the solver matter, on boards that nobody picked.

/** The race's axis is logarithmic, and has these ticks. */
const RACE_TICKS = [1, 10, 100, 1000];
const RACE_AXIS_END = 4000;

/** Where so many evaluations lie on the axis. `null` is a run that gave up. @type {(tools: Surface, evaluations: number | null) => number} */
function onRaceAxis({ width, em }, evaluations) {
  if (evaluations === null) return width - 2 * em;
  const share =
    Math.log(Math.min(Math.max(1, evaluations), RACE_AXIS_END)) / Math.log(RACE_AXIS_END);
  return mix(em / 2, width - 4.5 * em, share);
}

/** @param {HTMLCanvasElement} canvas */
function drawRaceAxis(canvas) {
  const tools = surface(canvas);
  for (const tick of [...RACE_TICKS, null]) {
    const text = tick?.toLocaleString("en") ?? "gave up";
    tools.write(text, onRaceAxis(tools, tick), tools.height / 2, 0.8 * tools.em, "faint");
  }
}

/**
 * A dot for each run, and a bar for the entrant's interval, over a band for that of the `wolves`.
 * @type {(canvas: HTMLCanvasElement, entrant: Entrant, wolves: Entrant, progress: number) => void}
 */
function drawRuns(canvas, { runs, effort }, wolves, progress) {
  const tools = surface(canvas);
  const { height, em, disc, box, line, arrow, faded } = tools;
  /** An interval may reach to infinity, which arrives here as `null`. @param {number | null} value */
  const along = (value) => onRaceAxis(tools, value ?? Infinity);
  const [, bandStart, bandEnd] = wolves.effort.map(along);
  faded(0.25, () => box({ left: bandStart, top: 0, width: bandEnd - bandStart, height }, "beta"));
  for (const tick of RACE_TICKS)
    line(
      [
        [along(tick), 0],
        [along(tick), height],
      ],
      "grid",
      1,
    );

  const random = seeded(1);
  for (const run of runs.slice(0, Math.ceil(runs.length * stretch(progress, 0, 0.7)))) {
    const aside = run === null ? (random() - 0.5) * 2.6 * em : 0;
    const down = height * (0.15 + (run === null ? 0.7 : 0.35) * random());
    disc(onRaceAxis(tools, run) + aside, down, em / 7, run === null ? "fault" : "trail");
  }

  if (effort[0] === null) return;
  const [value, low, high] = effort.map(along);
  const middle = 0.72 * height;
  const grown = stretch(progress, 0.7, 1);
  const [start, end] = [low, high].map((to) => [mix(value, to, grown), middle]);
  faded(grown, () => {
    // An interval that goes past the end of the axis ends in an arrow.
    if (high < along(RACE_AXIS_END)) line([start, end], "beta", em / 3.5);
    else arrow(start, [end[0] + em, middle], "beta", em / 3.5);
    disc(value, middle, 0.3 * em, "beta", "night", 2);
  });
}

/** @param {Race} race @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function raceChapter(race) {
  const steps = raceSteps(race);
  const names = steps.flatMap(({ adds }) => adds);

  /** @type {(row: HTMLElement, name: string, label: string, progress: number) => void} */
  function drawRow(row, name, label, progress) {
    const entrant = race.entrants.filter((it) => it.name === name)[0];
    const { effort, verdict } = entrant;
    const [value, low, high] = effort.map((it) =>
      it === null ? "∞" : Math.round(it).toLocaleString("en"),
    );
    const isOver = progress === 1;
    row.dataset.verdict = isOver && name ? verdict : "";
    setTexts(row, {
      b: label,
      output: !isOver ? "" : effort[0] === null ? "never solved" : `${value} (${low}–${high})`,
      em: isOver && name ? VERDICTS[verdict] : "",
    });
    drawRuns(part(row, "canvas"), entrant, race.entrants[0], progress);
  }

  /** @type {Chapter["frames"]} */
  function frames(element, change) {
    const own = part(element, ".entrant.own");
    const rows = names.map(() => /** @type {HTMLElement} */ (own.cloneNode(true)));
    for (const row of rows) row.classList.remove("own");
    own.before(...rows);
    const switches = Object.keys(PARTS).map((name) => part(element, `[name=${name}]`));
    part(element, ".switches").onchange = () => {
      const lacking = switches.filter((it) => !it.checked).map((it) => it.name);
      change({ without: lacking.join(" ") });
    };

    return steps.map(({ title, say, adds, showsCode }, step) => ({
      seconds: say.length / 14,
      motion: adds.length ? 2 : 0,
      draw(view, progress) {
        setTexts(element, { h2: title, ".say": say });
        showOnly(element, showsCode ? "code" : "results");
        if (showsCode) return;
        const shown = steps.slice(0, step + 1).flatMap(({ adds }) => adds);
        const off = Object.keys(PARTS).filter((name) => view.without?.split(" ").includes(name));
        for (const it of switches) it.checked = !off.includes(it.name);
        own.classList.toggle("unseen", !off.length);
        for (const [index, row] of rows.entries()) {
          row.classList.toggle("unseen", index >= shown.length);
          row.classList.toggle("current", adds.includes(names[index]));
        }
        for (const [index, name] of shown.entries()) {
          drawRow(rows[index], name, entrantLabel(name), adds.includes(name) ? progress : 1);
        }
        // With no redraws there is no ring that could shrink.
        const mix = off.filter((name) => name !== "shrinking" || !off.includes("redraws"));
        drawRow(own, mix.join(" "), "Your switches", 1);
        drawRaceAxis(part(element, ".axis canvas"));
      },
    }));
  }
  return { name: "4 Race", section: ".race", frames };
}
