// The first chapter: the method as it was published, with wolves as points on a landscape.

const RUNS = 200;
const PULL_FORMULA = "pull = L − A·|C·L − x|";
const RANDOM_FORMULA = "A = 2a·r₁ − a      C = 2·r₂";
const WHOLE_FORMULA = `${RANDOM_FORMULA}\n${PULL_FORMULA}\nnew x = the mean of the three pulls`;

/** @type {MethodStep[]} */
const METHOD_STEPS = [
  {
    title: "The Grey Wolf Optimizer",
    say: "It looks for the lowest point of a landscape, marked ✕, without seeing the landscape. It can only pick a point and ask for its height. Here a stronger green is lower. Mirjalili, Mirjalili and Lewis published it in 2014.",
  },
  {
    title: "A pack of guesses",
    say: "Each wolf is a guess: a point, with two coordinates. Its height is its fitness, and lower is better. Asking for one height is an evaluation. The pack starts at random.",
    kind: "start",
  },
  {
    title: "Three leaders",
    say: "The three best points so far are the leaders: alpha (α), beta (β) and delta (δ). Nobody knows where the lowest point is, so the pack bets that it lies near them.",
    kind: "leaders",
  },
  {
    title: "One leader's pull",
    say: "Take one wolf, and one of its coordinates, x. Alpha has L there. With two random numbers, A and C, the wolf's distance from C·L, times A, is taken off L. That is the pull. The table has the horizontal coordinate, rounded.",
    formula: PULL_FORMULA,
    kind: "pulls",
    pulls: 1,
  },
  {
    title: "A and C are random",
    say: "A lies between −a and a, and says on which side of the leader the pull lands, and how far. C blurs the leader's position, and the more so the farther that is from 0. The dots are other pulls that could have come.",
    formula: `${RANDOM_FORMULA}\nr₁ and r₂ are random, from 0 to 1, and new\nfor each wolf, leader and coordinate`,
    kind: "pulls",
    pulls: 1,
    showsCloud: true,
  },
  {
    title: "Three pulls, and their mean",
    say: "Beta and delta pull in the same way, each with its own A and C. The wolf moves to the mean of the three pulls, whether that is better or not. Drag a leader, and see what happens.",
    formula: WHOLE_FORMULA,
    kind: "pulls",
    pulls: 3,
  },
  {
    title: "A large a explores",
    say: "The dots are places where the wolf could land. With a large a they lie far and wide. With a small one every pull stays near its leader, and at 0 the wolf lands on the leaders' mean. Move the slider to try it.",
    formula: WHOLE_FORMULA,
    kind: "pulls",
    pulls: 3,
    a: 2,
    showsCloud: true,
  },
  {
    title: "The pack closes in",
    say: "In an epoch, every wolf moves once and is scored, and the three best points so far become the leaders. As published, a falls from 2 towards 0, so the pack first roams and then gathers. Change the pack, or drag the ✕.",
    kind: "hunt",
  },
  {
    title: "Is it better than chance?",
    say: "One run proves little, so here are 200, each from its own random start. Random search gets as many evaluations, and spends them on random points. Each dot is the best point of one run.",
    kind: "runs",
  },
  {
    title: "A trap",
    say: "Here a wide, shallow valley tends to draw the first leaders, and the lowest point lies in a narrow one. A pack escapes only if a wolf happens to land in that.",
    kind: "hunt",
    isTrap: true,
  },
  {
    title: "The trap, 200 times",
    say: "Again each run has its own random start, and many dots lie on top of each other. Here the wide valley slopes away from the lowest point, so leaders that stand in it mislead the pack. No method is best on every landscape.",
    kind: "runs",
    isTrap: true,
  },
];

/** The seconds of each kind's motion, and its controls. @type {Record<string, [number, string[]]>} */
const METHOD_KINDS = {
  pulls: [1.5, ["a", "dice"]],
  hunt: [9, ["wolves", "from", "to", "epoch", "dice"]],
  runs: [5, ["wolves", "from", "to"]],
};

/** @type {(key: string, work: () => Place[][]) => Place[][]} */
const keptRuns = createCache();

/** The best point of each run of the pack, and of random search. @type {(landscape: Landscape, pack: PackSettings) => Place[][]} */
function manyRuns(landscape, pack) {
  const seeds = Array.from({ length: RUNS }, (_, index) => index + 1);
  const samples = (/** @type {number} */ seed) => scatter(pack.wolves * (EPOCHS + 1), seeded(seed));
  return keptRuns(landscape.name + JSON.stringify(pack), () => [
    seeds.map((seed) => hunt(landscape, pack, seed)[EPOCHS].leaders[0]),
    seeds.map((seed) => leadersOf(landscape, samples(seed))[0]),
  ]);
}

/** @type {Chapter["frames"]} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function methodFrames(element, change) {
  const control = (/** @type {string} */ name) => part(element, `.knobs [name=${name}]`);
  for (const name of ["a", "wolves", "from", "to", "epoch"]) {
    const isMoving = !["a", "epoch"].includes(name);
    control(name).oninput = () => change({ epoch: "", [name]: control(name).value }, isMoving);
  }
  /** Sets a slider from the view. It keeps the value within its bounds. @type {(view: View, name: string, usual: number) => number} */
  function knob(view, name, usual) {
    const slider = control(name);
    slider.value = view[name] ?? `${usual}`;
    setTexts(slider.parentElement ?? slider, { output: slider.value });
    return slider.valueAsNumber;
  }

  /** @type {(ground: Ground, landscape: Landscape, moments: Moment[], time: number) => string} */
  function drawHunt(ground, { height, goal }, moments, time) {
    const { leaders } = moments[Math.floor(time)];
    drawPack(ground, moments, time);
    drawLeaders(ground, leaders);
    const { a } = moments[Math.ceil(time)];
    const best = height(leaders[0]);
    const where = `${best < goal ? "" : "not "}below the shallow valley`;
    const found = `The best height so far is ${(Math.floor(best * 100) / 100).toFixed(2)}`;
    return `Epoch ${Math.ceil(time)} of ${EPOCHS}, with a = ${a.toFixed(2)}.\n${found}${goal > 1 ? `, ${where}` : ""}.`;
  }

  /** @type {(ground: Ground, landscape: Landscape, pack: PackSettings, runs: number) => string} */
  function drawRuns({ em, disc, toScreen }, landscape, pack, runs) {
    const bests = manyRuns(landscape, pack).map((places) => places.slice(0, runs));
    for (const side of [1, 0]) {
      for (const place of bests[side]) disc(...toScreen(place), em / 7, LEADERS[side]);
      const wins = bests[side].filter((place) => landscape.height(place) < landscape.goal).length;
      const row = part(element, `.tally p:nth-child(${side + 1})`);
      setTexts(row, { output: `${wins} of ${runs}` });
      part(row, "i").style.width = `${(100 * wins) / RUNS}%`;
    }
    const goal = landscape.goal > 1 ? "the shallow valley" : `height ${landscape.goal}`;
    return `Runs that get below ${goal}, with ${pack.wolves * (EPOCHS + 1)} evaluations each:`;
  }

  /** @param {MethodStep} step @param {View} view @param {number} progress */
  function draw(step, view, progress) {
    const { kind = "", isTrap, pulls } = step;
    const controls = METHOD_KINDS[kind]?.[1] ?? [];
    for (const knob of /** @type {HTMLCollectionOf<HTMLElement>} */ (
      part(element, ".knobs").children
    )) {
      knob.hidden = !controls.includes(knob.dataset.knob ?? "");
    }
    part(element, ".tally").hidden = kind !== "runs";
    control("dice").onclick = () => change({ dice: `${(+view.dice || 0) + 1}`, epoch: "" }, true);
    setTexts(element, { h2: step.title, ".say": step.say });

    const pack = {
      wolves: knob(view, "wolves", 12),
      from: knob(view, "from", 2),
      to: knob(view, "to", 0),
    };
    const lowest = isTrap ? "deep" : "valley";
    const landscape = (isTrap ? trap : valley)(placeOf(view, lowest));
    const ground = drawLandscape(part(element, "canvas"), landscape);
    const moments = hunt(landscape, pack, 1 + (+view.dice || 0));
    let formula = step.formula ?? "";
    /** @type {string[][]} */
    let table = [];
    if (kind === "start" || kind === "leaders") drawPack(ground, moments, 0);
    if (kind === "leaders") drawLeaders(ground, moments[0].leaders);
    if (kind === "pulls") {
      table = pullRows(drawPulls(ground, view, step, knob(view, "a", step.a ?? 0.9), progress));
    } else if (kind === "hunt") {
      const time = knob(view, "epoch", EPOCHS) * progress;
      knob({}, "epoch", Math.ceil(time));
      formula = drawHunt(ground, landscape, moments, time);
    } else if (kind === "runs") {
      formula = drawRuns(ground, landscape, pack, Math.ceil(RUNS * progress));
    }
    setTexts(element, { ".formula": formula });
    fillTable(part(element, ".pulls"), table);
    const movable = pulls ? [...LEADERS.slice(0, pulls), "mover"] : controls.length ? [lowest] : [];
    placeHandles(element, ground, view, movable, change);
  }

  return METHOD_STEPS.map((step) => ({
    seconds: step.say.length / 18,
    motion: METHOD_KINDS[step.kind ?? ""]?.[0],
    draw: (view, progress) => draw(step, view, progress),
  }));
}
