// The last chapter: which parts of the solver matter, on boards that nobody picked.

/** Each part that can be switched off, with the words for having it and for lacking it. @type {Record<string, [string, string]>} */
const PARTS = {
  repair: ["repair", "no repair"],
  ageing: ["ageing", "no ageing"],
  leaders: ["three leaders", "one leader"],
  shrinking: ["the ring's shrinking", "a fixed ring"],
  redraws: ["redraws", "no redraws"],
};
/** @type {Record<string, string>} */
const RIVALS = { "": "The wolves", random: "Random guesses", anneal: "Annealing" };
/** @type {Record<string, string>} */
const VERDICTS = { slower: "clearly slower", faster: "clearly faster", level: "no clear change" };

/** @param {string} name */
function entrantLabel(name) {
  const label = RIVALS[name] ?? PARTS[name][1];
  return label[0].toUpperCase() + label.slice(1);
}

/** A dot for each run, on a logarithmic axis. @type {(canvas: HTMLCanvasElement, runs: Entrant["runs"] | null, budget: number) => void} */
function drawDots(canvas, runs, budget) {
  const { width, height, em, disc, line, write } = surface(canvas);
  const right = width - 5 * em;
  const x = (/** @type {number | null} */ run) =>
    run === null ? width - 2 * em : em / 2 + ((right - em / 2) * Math.log(run)) / Math.log(budget);
  for (const tick of [1, 10, 100, budget, null]) {
    const ends = [0, height].map((y) => [x(tick), y]);
    if (!runs) write(`${tick ?? "gave up"}`, x(tick), height / 2, 0.8 * em, "faint");
    else if (tick) line(ends, "edge", 1);
  }
  const random = seeded(1);
  for (const run of runs ?? []) {
    const aside = run === null ? (random() - 0.5) * 2.6 * em : 0;
    disc(x(run) + aside, height * (0.15 + 0.7 * random()), em / 6, run === null ? "fault" : "text");
  }
}

/** Each step adds the rows of some entrants. @param {Race} race @returns {[string, string, string[]][]} */
function raceSteps({ level, budget, entrants }) {
  const [wolves] = entrants;
  const boards = wolves.runs.length;
  const entrant = (/** @type {string} */ name) => entrants.find((it) => it.name === name) ?? wolves;
  const result = (/** @type {string} */ name) => {
    const { runs, verdict } = entrant(name);
    const solved = runs.filter((run) => run !== null).length;
    return `${solved} of ${boards} boards solved, and ${VERDICTS[verdict]}`;
  };
  const list = (/** @type {string} */ verdict) => {
    const names = Object.keys(PARTS).filter((name) => entrant(name).verdict === verdict);
    return new Intl.ListFormat("en-GB").format(names.map((name) => PARTS[name][0]));
  };
  const { verdict } = entrant("anneal");
  const annealing = verdict === "level" ? "keeps level" : `is ${VERDICTS[verdict]}`;
  return [
    [
      "Which parts matter?",
      `Five encircling wolves get one run, with no preprocessing, on each of the practice boards 1 to ${boards} of ${level}. Nobody picked those. A run gives up at ${budget} evaluations. Random guesses get the same repair.`,
      ["", "random"],
    ],
    [
      "Take away repair",
      `Now a choice that breaks a rule is dropped, and no other is tried: ${result("repair")}.`,
      ["repair"],
    ],
    [
      "Take away ageing",
      `Now a leader stays until a wolf does as well, so the pack can get stuck: ${result("ageing")}.`,
      ["ageing"],
    ],
    [
      "Take away the redraws, or fix the ring",
      `With no redraws, a wolf only mends its copy in a new order: ${result("redraws")}. With redraws in a ring that does not shrink: ${result("shrinking")}.`,
      ["redraws", "shrinking"],
    ],
    ["Take away two leaders", `Now every wolf copies alpha: ${result("leaders")}.`, ["leaders"]],
    [
      "Take away the wolves",
      `Simulated annealing keeps one guess and changes it, and sometimes accepts a worse one. It gets the same repair, ageing and redraws: ${result("anneal")}.`,
      ["anneal"],
    ],
    [
      "What matters",
      `For the encircling step, the parts that matter are ${list("slower")}. These runs show no clear gain from ${list("level")}, and annealing ${annealing}. So they speak for mending and redrawing a good guess, and not for imitating wolves.`,
      [],
    ],
  ];
}

/** @param {Race} race @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function raceChapter(race) {
  const steps = raceSteps(race);
  const names = steps.flatMap(([, , added]) => added);

  /** @type {(row: HTMLElement, name: string, label: string, progress: number) => void} */
  function drawRow(row, name, label, progress) {
    const { runs, effort, verdict } = race.entrants.filter((it) => it.name === name)[0];
    const [value, low, high] = effort.map((it) => (it === null ? "∞" : Math.round(it)));
    const isOver = progress === 1;
    row.dataset.verdict = isOver && name ? verdict : "";
    setTexts(row, {
      b: label,
      output: !isOver ? "" : effort[0] === null ? "never solved" : `${value} (${low}–${high})`,
      em: isOver && name ? VERDICTS[verdict] : "",
    });
    drawDots(part(row, "canvas"), runs.slice(0, Math.ceil(runs.length * progress)), race.budget);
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

    return steps.map(([title, say, added], step) => ({
      seconds: say.length / 15,
      motion: added.length ? 2 : 0,
      draw(view, progress) {
        setTexts(element, { h2: title, ".say": say });
        const shown = steps.slice(0, step + 1).flatMap(([, , added]) => added);
        const off = Object.keys(PARTS).filter((name) => view.without?.split(" ").includes(name));
        for (const it of switches) it.checked = !off.includes(it.name);
        own.classList.toggle("unseen", !off.length);
        for (const [index, row] of rows.entries()) {
          row.classList.toggle("unseen", index >= shown.length);
          row.classList.toggle("current", added.includes(names[index]));
        }
        for (const [index, name] of shown.entries()) {
          drawRow(rows[index], name, entrantLabel(name), added.includes(name) ? progress : 1);
        }
        // With no redraws there is no ring that could shrink.
        const mix = off.filter((name) => name !== "shrinking" || !off.includes("redraws"));
        drawRow(own, mix.join(" "), "Your switches", 1);
        drawDots(part(element, ".axis canvas"), null, race.budget);
      },
    }));
  }
  return { name: "4 Race", section: ".race", frames };
}
