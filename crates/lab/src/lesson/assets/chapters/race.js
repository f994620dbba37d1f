// The lesson's last chapter, "Race", which shows which parts of the solver matter. race-steps.js
// has its captions, and this file draws its table of results.
//
// Each row is an entrant: a variant of the solver that has searched the same boards as the others.
// The row has a dot for each board, at the number of evaluations (guesses scored) that the board
// needed. It also has a bar for the entrant's effort, which is its evaluations per solved board,
// with a confidence interval. The baseline is the solver with all its parts. `tools` are the
// drawing functions from canvas.js, and `em` is the font size in pixels.

/** The ticks on the axis of evaluations, which is logarithmic. */
const RACE_TICKS = [1, 10, 100, 1000];
const RACE_AXIS_END = 4000;

/**
 * Returns the x position of a number of evaluations. A larger number than the axis has is put at
 * its end.
 * @type {(tools: Surface, evaluations: number) => number}
 */
function onRaceAxis({ width, em }, evaluations) {
  const share = Math.log(clampBetween(evaluations, 1, RACE_AXIS_END)) / Math.log(RACE_AXIS_END);
  return lerp(em / 2, width - 4.5 * em, share);
}

/**
 * Returns the x position for the boards that an entrant did not solve, to the right of the axis.
 * @param {Surface} tools
 */
const gaveUpX = ({ width, em }) => width - 2 * em;

/** @param {HTMLCanvasElement} canvas */
function drawRaceAxis(canvas) {
  const tools = surface(canvas);
  /** @type {(text: string, x: number) => void} */
  const label = (text, x) => tools.write(text, x, tools.height / 2, 0.8 * tools.em, "faint");
  for (const tick of RACE_TICKS) label(tick.toLocaleString("en"), onRaceAxis(tools, tick));
  label("gave up", gaveUpX(tools));
}

/**
 * Returns the x positions of an effort and of the ends of its interval. JSON has no infinity, so an
 * infinite number arrives as null.
 * @param {Surface} tools
 * @param {Effort} effort
 */
function effortOnAxis(tools, { value, low, high }) {
  const toX = (/** @type {number | null} */ number) => onRaceAxis(tools, number ?? Infinity);
  return { value: toX(value), low: toX(low), high: toX(high) };
}

/**
 * Draws the chart in an entrant's row, over a band that shows the baseline's interval. As
 * `progress` goes from 0 to 1, first the dots appear, and then the bar.
 * @type {(canvas: HTMLCanvasElement, entrant: Entrant, baseline: Entrant, progress: number) => void}
 */
function drawEntrantChart(canvas, { evaluations, effort }, baseline, progress) {
  const tools = surface(canvas);
  const { height, box, segment, faded } = tools;
  const band = effortOnAxis(tools, baseline.effort);
  faded(0.25, () => box({ left: band.low, top: 0, width: band.high - band.low, height }, "beta"));
  for (const tick of RACE_TICKS) {
    const x = onRaceAxis(tools, tick);
    segment([x, 0], [x, height], "grid", 1);
  }

  const boardsShown = Math.ceil(evaluations.length * easeBetween(progress, 0, 0.7));
  drawBoardDots(tools, evaluations.slice(0, boardsShown));
  if (effort.value !== null) drawEffortBar(tools, effort, easeBetween(progress, 0.7, 1));
}

/**
 * Draws a dot for each board, where null is a board that was not solved. The dots are scattered a
 * little at random, so that they do not hide each other.
 * @type {(tools: Surface, evaluations: (number | null)[]) => void}
 */
function drawBoardDots(tools, evaluations) {
  const { height, em, disc } = tools;
  const random = seeded(1);
  for (const needed of evaluations) {
    if (needed === null) {
      const x = gaveUpX(tools) + (random() - 0.5) * 2.6 * em;
      disc(x, height * (0.15 + 0.7 * random()), em / 7, "fault");
    } else {
      disc(onRaceAxis(tools, needed), height * (0.15 + 0.35 * random()), em / 7, "trail");
    }
  }
}

/**
 * Draws an effort as a dot, with a bar for its interval that has grown by `share`, from 0 to 1.
 * @type {(tools: Surface, effort: Effort, share: number) => void}
 */
function drawEffortBar(tools, effort, share) {
  const { height, em, disc, segment, arrow, faded } = tools;
  const { value, low, high } = effortOnAxis(tools, effort);
  const y = 0.72 * height;
  const startX = lerp(value, low, share);
  const endX = lerp(value, high, share);
  const goesPastAxis = high >= onRaceAxis(tools, RACE_AXIS_END);
  faded(share, () => {
    if (goesPastAxis) arrow([startX, y], [endX + em, y], "beta", em / 3.5);
    else segment([startX, y], [endX, y], "beta", em / 3.5);
    disc(value, y, 0.3 * em, "beta", "night", 2);
  });
}

/**
 * Returns an effort with its interval, such as "57 (45–71)".
 * @param {Effort} effort
 */
function effortInWords({ value, low, high }) {
  if (value === null) return "never solved";
  const format = (/** @type {number | null} */ number) =>
    number === null ? "∞" : Math.round(number).toLocaleString("en");
  return `${format(value)} (${format(low)}–${format(high)})`;
}

/**
 * Fills the row for the entrant called `name`. Its figures appear when the animation is over.
 * @type {(row: HTMLElement, race: Race, name: string, label: string, progress: number) => void}
 */
function drawEntrantRow(row, race, name, label, progress) {
  const entrant = findEntrant(race, name);
  const [baseline] = race.entrants;
  const isOver = progress === 1;
  const showsVerdict = isOver && entrant !== baseline;
  row.dataset.verdict = showsVerdict ? entrant.verdict : "";
  setTexts(row, {
    b: label,
    output: isOver ? effortInWords(entrant.effort) : "",
    em: showsVerdict ? VERDICTS[entrant.verdict] : "",
  });
  drawEntrantChart(findElement(row, "canvas"), entrant, baseline, progress);
}

/**
 * Returns the name of the entrant that has these parts turned off.
 * @param {string[]} partsOff
 */
function entrantWithout(partsOff) {
  // Without redraws there is no ring, so the race has no entrant that also turns off its shrinking.
  if (partsOff.includes("redraws"))
    return partsOff.filter((name) => name !== "shrinking").join(" ");
  return partsOff.join(" ");
}

/** @param {Race} race @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function raceChapter(race) {
  const CHARACTERS_READ_PER_SECOND = 14;
  const steps = raceSteps(race);
  /** The entrants that have a row, in the order in which the frames add them. */
  const names = steps.flatMap(({ adds }) => adds);

  /** @type {Chapter["frames"]} */
  function frames(element, change) {
    // The last row shows the variant that the reader selects with the checkboxes. It is also the
    // template for the other rows.
    const readersRow = findElement(element, ".entrant.own");
    const rows = names.map(() => /** @type {HTMLElement} */ (readersRow.cloneNode(true)));
    for (const row of rows) row.classList.remove("own");
    readersRow.before(...rows);

    const checkboxes = Object.keys(PARTS).map((name) => findElement(element, `[name=${name}]`));
    findElement(element, ".switches").onchange = () => {
      const partsOff = checkboxes.filter(({ checked }) => !checked).map(({ name }) => name);
      change({ without: partsOff.join(" ") });
    };

    /**
     * Draws the table as it is in the frame at `stepIndex`, and animates the rows that are new.
     * @type {(stepIndex: number, view: View, progress: number) => void}
     */
    function drawResults(stepIndex, view, progress) {
      const newNames = steps[stepIndex].adds;
      const shownNames = steps.slice(0, stepIndex + 1).flatMap(({ adds }) => adds);
      const partsOff = Object.keys(PARTS).filter((name) => view.without?.split(" ").includes(name));
      for (const checkbox of checkboxes) checkbox.checked = !partsOff.includes(checkbox.name);

      // Which rows are visible can change their sizes, so that is settled before any is drawn.
      readersRow.classList.toggle("unseen", partsOff.length === 0);
      for (const [index, row] of rows.entries()) {
        row.classList.toggle("unseen", index >= shownNames.length);
        row.classList.toggle("current", newNames.includes(names[index]));
      }

      for (const [index, name] of shownNames.entries()) {
        const rowProgress = newNames.includes(name) ? progress : 1;
        drawEntrantRow(rows[index], race, name, entrantLabel(name), rowProgress);
      }
      drawEntrantRow(readersRow, race, entrantWithout(partsOff), "Your switches", 1);
      drawRaceAxis(findElement(element, ".axis canvas"));
    }

    return steps.map(({ title, say, adds, showsCode }, stepIndex) => ({
      seconds: say.length / CHARACTERS_READ_PER_SECOND,
      motion: adds.length > 0 ? 2 : 0,
      draw(view, progress) {
        setTexts(element, { h2: title, ".say": say });
        showOnly(element, showsCode ? "code" : "results");
        if (!showsCode) drawResults(stepIndex, view, progress);
      },
    }));
  }
  return { name: "4 Race", section: ".race", frames };
}
