// The first chapter: the method as it was published, with wolves as points on a landscape.

const RUNS = 200;
/** @type {PackSettings} */
const USUAL_PACK = { wolves: 12, from: 2, to: 0 };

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

/**
 * All that the reader can drag. The leaders and the wolf begin where the pack's random start has
 * them, so that nothing jumps from one step to the next.
 * @param {View} view @returns {{ places: Places, start: Moment, others: Place[] }}
 */
function landscapePlaces(view) {
  /** The wolf that moves is the one nearest to this point, which leaves room for its pull. */
  const CLEARING = [-3.4, -2.6];
  /** @type {Places} */
  const places = {
    valley: placeOf(view, "valley", [1.4, 0.9]),
    deep: placeOf(view, "deep", [-2, 2]),
  };
  const [start] = hunt(valley(places.valley), USUAL_PACK, 1);
  const [mover, ...others] = start.wolves
    .filter((wolf) => !start.leaders.includes(wolf))
    .sort((one, other) => distance(one, CLEARING) - distance(other, CLEARING));
  places.mover = placeOf(view, "mover", mover);
  for (const [rank, name] of LEADERS.entries())
    places[name] = placeOf(view, name, start.leaders[rank]);
  return { places, start, others };
}

/** @type {Chapter["frames"]} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function methodFrames(element, change) {
  const control = (/** @type {string} */ name) => part(element, `.knobs [name=${name}]`);
  for (const name of ["A", "C", "a", "epoch"]) {
    control(name).oninput = () => change({ [name]: control(name).value });
  }
  // These change the hunt, which then runs again from its start.
  for (const name of ["wolves", "from", "to"]) {
    control(name).oninput = () => change({ epoch: "", [name]: control(name).value }, true);
  }

  /** Sets a slider from the view. It keeps the value within its bounds. @type {(view: View, name: string, usual: number) => number} */
  function knob(view, name, usual) {
    const slider = control(name);
    slider.value = view[name] ?? `${usual}`;
    setTexts(slider.parentElement ?? slider, { output: slider.value.replace("-", "−") });
    return slider.valueAsNumber;
  }

  /** @type {(view: View) => PackSettings} */
  const packOf = (view) => ({
    wolves: knob(view, "wolves", USUAL_PACK.wolves),
    from: knob(view, "from", USUAL_PACK.from),
    to: knob(view, "to", USUAL_PACK.to),
  });

  /** Draws the horizontal coordinate's step beside the landscape. @type {(step: Step, last: FormulaPart, shares: Shares) => void} */
  function workOut(step, last, shares) {
    fillPullTable(part(element, ".pulls"), step, last);
    drawPullLines(part(element, ".plot"), step, shares, [-REACH, REACH]);
  }

  /** Alpha's pull, with the reader's A and C for both coordinates. @type {(ground: Ground, places: Places, last: FormulaPart, view: View, progress: number) => void} */
  function drawBySliders(ground, { mover, alpha }, last, view, progress) {
    const [bigA, bigC] = [knob(view, "A", 0.55), knob(view, "C", 1.7)];
    knob({}, "x", mover[0]);
    control("x").oninput = () => change({ mover: `${control("x").value},${mover[1].toFixed(2)}` });
    const move = mover.map((from, axis) => {
      const pull = pullOf(from, alpha[axis], bigA, bigC);
      return { from, each: [pull], mean: pull.target };
    });
    const shares = formulaShares(last, last, progress);
    drawFormula(ground, move, shares);
    workOut(move[0], last, shares);
  }

  /** The pulls of one leader or of three, with random A and C. @type {(ground: Ground, places: Places, step: MethodStep, view: View, progress: number) => void} */
  function drawByChance(ground, places, { kind, a: usualA = 0.9, showsCloud }, view, progress) {
    const a = knob(view, "a", usualA);
    const draw = +view.draw || 0;
    control("draw").onclick = () => change({ draw: `${draw + 1}` }, true);
    const leaders = LEADERS.map((name) => places[name]);
    const pulling = kind === "mean" ? 3 : 1;
    const last = kind === "mean" ? "mean" : "scale";
    // The first seed gives three pulls that are long, and still in the picture. All three leaders
    // pull, so that alpha's numbers stay the same when the others join it.
    const move = moveWolf(places.mover, leaders, a, seeded(17631 + draw));
    for (const axis of move) axis.each.length = pulling;
    const shares = formulaShares(showsCloud ? "scale" : "ghost", last, progress);
    if (showsCloud) drawCloud(ground, places.mover, leaders.slice(0, pulling), a, progress);
    drawPulls(ground, move, shares);
    workOut(move[0], last, shares);
  }

  /** @type {(ground: Ground, landscape: Landscape, view: View, progress: number) => void} */
  function drawOneRun(ground, landscape, view, progress) {
    const dice = +view.dice || 0;
    control("dice").onclick = () => change({ dice: `${dice + 1}`, epoch: "" }, true);
    const moments = hunt(landscape, packOf(view), 1 + dice);
    const time = knob(view, "epoch", EPOCHS) * progress;
    knob({}, "epoch", Math.ceil(time));
    drawHunt(ground, moments, time);

    const best = landscape.height(moments[Math.floor(time)].leaders[0]);
    const shown = (Math.floor(best * 100) / 100).toFixed(2);
    const where = best < landscape.goal ? ", in the deep valley" : ", not below the shallow valley";
    const { a } = moments[Math.ceil(time)];
    const result = `a = ${a.toFixed(2)}. The best is ${shown}${landscape.goal > 1 ? where : ""}.`;
    setTexts(element, { ".result": result });
    drawHeights(part(element, ".plot"), landscape, moments, time);
  }

  /** @type {(ground: Ground, landscape: Landscape, view: View, progress: number) => void} */
  function drawManyRuns({ em, disc, toScreen }, landscape, view, progress) {
    const pack = packOf(view);
    const runs = Math.ceil(RUNS * progress);
    const bests = manyRuns(landscape, pack).map((places) => places.slice(0, runs));
    for (const side of [1, 0]) {
      for (const place of bests[side]) disc(...toScreen(place), em / 7, LEADERS[side]);
      const wins = bests[side].filter((place) => landscape.height(place) < landscape.goal).length;
      const row = part(element, `.tally p:nth-child(${side + 1})`);
      setTexts(row, { output: `${wins} of ${runs}` });
      part(row, "i").style.width = `${(100 * wins) / RUNS}%`;
    }
    const goal = landscape.goal > 1 ? "the shallow valley" : `height ${landscape.goal}`;
    const evaluations = pack.wolves * (EPOCHS + 1);
    setTexts(element, { ".result": `Runs below ${goal}, with ${evaluations} evaluations:` });
  }

  /** Draws a step on the landscape. @type {(step: MethodStep, view: View, progress: number) => void} */
  function drawOnLandscape(step, view, progress) {
    const { kind, isTrap } = step;
    const { places, start, others } = landscapePlaces(view);
    const landscape = isTrap ? trap(places.deep) : valley(places.valley);
    const ground = drawLandscape(part(element, ".large canvas"), landscape);
    /** @type {string[]} */
    let movable = [];

    if (kind === "pack") {
      drawWolves(ground, start.wolves, stretch(progress, 0, 0.3));
      if (progress > 0.6) drawLeaders(ground, start.leaders, stretch(progress, 0.55, 1));
    } else if (kind === "hunt" || kind === "runs") {
      (kind === "hunt" ? drawOneRun : drawManyRuns)(ground, landscape, view, progress);
      movable = [isTrap ? "deep" : "valley"];
    } else if (kind !== "landscape") {
      const leaders = LEADERS.map((name) => places[name]);
      const pulling = kind === "mean" ? 3 : 1;
      ground.faded(0.3, () => {
        drawWolves(ground, others);
        drawLeaders(ground, leaders);
      });
      if (kind === "chance" || kind === "mean") drawByChance(ground, places, step, view, progress);
      else drawBySliders(ground, places, /** @type {FormulaPart} */ (kind), view, progress);
      drawMover(ground, places.mover);
      drawLeaders(ground, leaders.slice(0, pulling));
      movable = [...LEADERS.slice(0, pulling), "mover"];
    }
    drawLowestPoint(ground, landscape);
    placeHandles(element, ground, places, movable, change);
  }

  /** @type {(step: MethodStep, view: View, progress: number) => void} */
  function draw(step, view, progress) {
    showOnly(element, step.kind);
    setTexts(element, { h2: step.title, ".say": step.say });
    if (step.kind !== "puzzle" && step.kind !== "guesses")
      return drawOnLandscape(step, view, progress);
    for (const handle of parts(element, ".handle")) handle.hidden = true;
    if (step.kind === "puzzle") drawPuzzle(element, view, change);
    else drawGuesses(element, progress);
  }

  return METHOD_STEPS.map((step) => ({
    seconds: step.say.length / 18 + (step.motion ?? 0),
    motion: step.motion,
    draw: (view, progress) => draw(step, view, progress),
  }));
}
