// The lesson's first chapter, "Method", which explains the Grey Wolf Optimizer as it was published.
// method-steps.js lists its frames, and this file draws them and handles their controls.
//
// The optimizer searches a landscape for its lowest point, with a pack of guesses called wolves.
// The three best wolves are the leaders, and the best is alpha. A leader at L pulls a wolf at x to
// L − A·|C·L − x|, where A is random between −a and a, and C is random too. In an epoch, every wolf
// moves to the mean of its three pulls.
//
// The `view` is the page's state, which holds the value of every slider and the place of everything
// that can be dragged. `progress` goes from 0 to 1 during a frame's animation. A `ground` has the
// functions for drawing on the landscape.

/** How many searches are compared with random search. */
const SEARCHES = 200;
/** @type {PackSettings} */
const DEFAULT_PACK = { wolves: 12, from: 2, to: 0 };
/** This seed gives three pulls that are long enough to see, and that stay within the picture. */
const SEED_OF_CLEAR_PULLS = 17631;

/** @type {(key: string, work: () => { pack: Place[], random: Place[] }) => { pack: Place[], random: Place[] }} */
const cachedResults = createCache();

/**
 * Returns how many points a pack scores in one search, including its random start.
 * @param {PackSettings} pack
 */
const evaluationsOf = (pack) => pack.wolves * (EPOCHS + 1);

/**
 * Returns the best point of each of many searches by the pack, and of as many random searches that
 * score the same number of points.
 * @param {Landscape} landscape
 * @param {PackSettings} pack
 */
function bestPointsOfManySearches(landscape, pack) {
  /** @param {number} seed */
  function bestOfPack(seed) {
    const [best] = searchLandscape(landscape, pack, seed)[EPOCHS].leaders;
    return best;
  }
  /** @param {number} seed */
  function bestOfRandom(seed) {
    const [best] = leadersOf(landscape, scatter(evaluationsOf(pack), seeded(seed)));
    return best;
  }
  const seeds = Array.from({ length: SEARCHES }, (_, index) => index + 1);
  return cachedResults(landscape.name + JSON.stringify(pack), () => ({
    pack: seeds.map(bestOfPack),
    random: seeds.map(bestOfRandom),
  }));
}

/**
 * Returns the `places` of everything that the reader can drag: the two valleys, the leaders, and
 * the "mover", which is the wolf whose move is worked out. Also returns the pack's random `start`,
 * and the `others` of its wolves.
 *
 * Until they are dragged, the leaders and the mover are where that start has them, so that they do
 * not jump between frames.
 * @param {View} view
 * @returns {{ places: Places, start: Moment, others: Place[] }}
 */
function landscapePlaces(view) {
  /** The mover is the wolf nearest to this point, where there is room to draw its pull. */
  const CLEARING = [-3.4, -2.6];
  /** @type {Places} */
  const places = {
    valley: placeOf(view, "valley", [1.4, 0.9]),
    deep: placeOf(view, "deep", [-2, 2]),
  };
  const [start] = searchLandscape(valley(places.valley), DEFAULT_PACK, 1);
  const [mover, ...others] = start.wolves
    .filter((wolf) => !start.leaders.includes(wolf))
    .sort((one, other) => distance(one, CLEARING) - distance(other, CLEARING));
  places.mover = placeOf(view, "mover", mover);
  for (const [rank, name] of LEADERS.entries()) {
    places[name] = placeOf(view, name, start.leaders[rank]);
  }
  return { places, start, others };
}

/**
 * Returns how many leaders pull in a frame. Only the frames about the mean use all three.
 * @param {MethodStep} step
 */
const pullingLeaders = (step) => (step.kind === "mean" ? 3 : 1);

/**
 * Sets up the chapter's controls in `element`, and returns its frames.
 * @type {Chapter["frames"]}
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function methodFrames(element, change) {
  const control = (/** @type {string} */ name) => findElement(element, `.knobs [name=${name}]`);
  for (const name of ["A", "C", "a", "epoch"]) {
    control(name).oninput = () => change({ [name]: control(name).value });
  }
  // These sliders change the search, so its animation starts again.
  for (const name of ["wolves", "from", "to"]) {
    control(name).oninput = () =>
      change({ epoch: "", [name]: control(name).value }, { animate: true });
  }

  /**
   * Sets a slider and its label. Returns the value that the slider has taken, since it limits any
   * value to its own range and step.
   * @type {(name: string, value: string | number) => number}
   */
  function setSlider(name, value) {
    const slider = control(name);
    slider.value = `${value}`;
    setTexts(slider.parentElement ?? slider, { output: slider.value.replace("-", "−") });
    return slider.valueAsNumber;
  }

  /**
   * Sets the sliders for the pack from the view, and returns their values.
   * @type {(view: View) => PackSettings}
   */
  const setPackSliders = (view) => ({
    wolves: setSlider("wolves", view.wolves ?? DEFAULT_PACK.wolves),
    from: setSlider("from", view.from ?? DEFAULT_PACK.from),
    to: setSlider("to", view.to ?? DEFAULT_PACK.to),
  });

  /**
   * Shows the step of one coordinate in the table and on the number line, up to the formula's part
   * `last`. `shares` says how much of each part has been drawn.
   * @type {(step: Step, last: FormulaPart, shares: Shares) => void}
   */
  function showCalculation(step, last, shares) {
    fillPullTable(findElement(element, ".pulls"), step, last);
    drawPullLines(findElement(element, ".plot"), step, shares, [-REACH, REACH]);
  }

  /**
   * Draws alpha's pull up to the formula's part `last`, with the A and C from the sliders.
   * @type {(ground: Ground, places: Places, last: FormulaPart, view: View, progress: number) => void}
   */
  function drawPullFromSliders(ground, { mover, alpha }, last, view, progress) {
    const bigA = setSlider("A", view.A ?? 0.55);
    const bigC = setSlider("C", view.C ?? 1.7);
    const [moverX, moverY] = mover;
    setSlider("x", moverX);
    control("x").oninput = () => change({ mover: `${control("x").value},${moverY.toFixed(2)}` });

    const [stepX, stepY] = mover.map((from, axis) => {
      const pull = pullOf(from, alpha[axis], bigA, bigC);
      return { from, each: [pull], mean: pull.target };
    });
    const shares = formulaShares(last, last, progress);
    drawFormula(ground, [stepX, stepY], shares);
    showCalculation(stepX, last, shares);
  }

  /**
   * Draws the pull of alpha, or those of all three leaders, with random A and C.
   * @type {(ground: Ground, places: Places, step: MethodStep, view: View, progress: number) => void}
   */
  function drawRandomPulls(ground, places, step, view, progress) {
    const a = setSlider("a", view.a ?? step.a ?? 0.9);
    // The view counts how often the reader has asked for new random numbers.
    const rerolls = Number(view.draw) || 0;
    control("draw").onclick = () => change({ draw: `${rerolls + 1}` }, { animate: true });

    // All three pulls are computed even if only alpha's is shown. That way, alpha's random numbers
    // stay the same in the frame that adds the other two.
    const leaders = LEADERS.map((name) => places[name]);
    const shown = pullingLeaders(step);
    const move = moveWolf(places.mover, leaders, a, seeded(SEED_OF_CLEAR_PULLS + rerolls));
    const [stepX, stepY] = move.map((axis) => ({ ...axis, each: axis.each.slice(0, shown) }));

    const last = step.kind === "mean" ? "mean" : "scale";
    const shares = formulaShares(step.showsCloud ? "scale" : "ghost", last, progress);
    if (step.showsCloud) drawCloud(ground, places.mover, leaders.slice(0, shown), a, progress);
    drawPulls(ground, [stepX, stepY], shares);
    showCalculation(stepX, last, shares);
  }

  /**
   * Draws one search, up to the epoch that the slider selects.
   * @type {(ground: Ground, landscape: Landscape, step: MethodStep, view: View, progress: number) => void}
   */
  function drawOneSearch(ground, landscape, { isTrap }, view, progress) {
    // The view counts how often the reader has asked for another random start.
    const restarts = Number(view.dice) || 0;
    control("dice").onclick = () =>
      change({ dice: `${restarts + 1}`, epoch: "" }, { animate: true });
    const moments = searchLandscape(landscape, setPackSliders(view), 1 + restarts);

    // The animation runs up to the selected epoch, and the slider follows it.
    const lastEpoch = setSlider("epoch", view.epoch ?? EPOCHS);
    const time = lastEpoch * progress;
    setSlider("epoch", Math.ceil(time));
    drawSearch(ground, moments, time);

    const best = landscape.height(moments[Math.floor(time)].leaders[0]);
    // Rounding down keeps a height just below the goal from being shown as the goal itself.
    const bestText = (Math.floor(best * 100) / 100).toFixed(2);
    const { a } = moments[Math.ceil(time)];
    let result = `a = ${a.toFixed(2)}. The best is ${bestText}`;
    if (isTrap) {
      result += best < landscape.goal ? ", in the deep valley" : ", not below the shallow valley";
    }
    setTexts(element, { ".result": `${result}.` });
    drawHeights(findElement(element, ".plot"), landscape, moments, time);
  }

  /**
   * Draws the best points of many searches, and a bar for how many of them reach the goal. It does
   * so both for the pack and for random search.
   * @type {(ground: Ground, landscape: Landscape, step: MethodStep, view: View, progress: number) => void}
   */
  function drawManySearches({ em, disc, toScreen }, landscape, { isTrap }, view, progress) {
    const pack = setPackSliders(view);
    const results = bestPointsOfManySearches(landscape, pack);
    const searchesShown = Math.ceil(SEARCHES * progress);

    /** @type {(row: HTMLElement, bestPoints: Place[], colour: string) => void} */
    function drawTally(row, bestPoints, colour) {
      const shown = bestPoints.slice(0, searchesShown);
      for (const place of shown) disc(...toScreen(place), em / 7, colour);
      const wins = shown.filter((place) => landscape.height(place) < landscape.goal).length;
      setTexts(row, { output: `${wins} of ${searchesShown}` });
      findElement(row, "i").style.width = `${(100 * wins) / SEARCHES}%`;
    }
    const [packRow, randomRow] = findElements(element, ".tally p");
    // The theme's colours are named after the leaders. Here they only tell the two methods apart.
    drawTally(randomRow, results.random, "beta");
    drawTally(packRow, results.pack, "alpha");

    const goal = isTrap ? "the shallow valley" : `height ${landscape.goal}`;
    setTexts(element, {
      ".result": `Searches below ${goal}, with ${evaluationsOf(pack)} evaluations:`,
    });
  }

  /**
   * Draws a frame that shows the landscape.
   * @type {(step: MethodStep, view: View, progress: number) => void}
   */
  function drawOnLandscape(step, view, progress) {
    const { kind, isTrap } = step;
    const { places, start, others } = landscapePlaces(view);
    const landscape = isTrap ? trap(places.deep) : valley(places.valley);
    const ground = drawLandscape(findElement(element, ".large canvas"), landscape);
    /** @type {string[]} */
    let draggable = [];

    if (kind === "pack") {
      drawWolves(ground, start.wolves, easeBetween(progress, 0, 0.3));
      // The leaders appear after the wolves, and are already slightly visible when they do.
      if (progress > 0.6) drawLeaders(ground, start.leaders, easeBetween(progress, 0.55, 1));
    } else if (kind === "search") {
      drawOneSearch(ground, landscape, step, view, progress);
      draggable = [isTrap ? "deep" : "valley"];
    } else if (kind === "many-searches") {
      drawManySearches(ground, landscape, step, view, progress);
      draggable = [isTrap ? "deep" : "valley"];
    } else if (kind !== "landscape") {
      // The remaining kinds work out one wolf's move, with the rest of the pack faded.
      const leaders = LEADERS.map((name) => places[name]);
      ground.faded(0.3, () => {
        drawWolves(ground, others);
        drawLeaders(ground, leaders);
      });
      if (kind === "chance" || kind === "mean") {
        drawRandomPulls(ground, places, step, view, progress);
      } else {
        drawPullFromSliders(ground, places, /** @type {FormulaPart} */ (kind), view, progress);
      }
      drawMover(ground, places.mover);
      drawLeaders(ground, leaders.slice(0, pullingLeaders(step)));
      draggable = [...LEADERS.slice(0, pullingLeaders(step)), "mover"];
    }

    drawLowestPoint(ground, landscape);
    placeHandles(element, ground, places, draggable, change);
  }

  /** @type {(step: MethodStep, view: View, progress: number) => void} */
  function draw(step, view, progress) {
    showOnly(element, step.kind);
    setTexts(element, { h2: step.title, ".say": step.say });
    if (step.kind !== "puzzle" && step.kind !== "guesses") {
      drawOnLandscape(step, view, progress);
      return;
    }
    for (const handle of findElements(element, ".handle")) handle.hidden = true;
    if (step.kind === "puzzle") drawPuzzle(element, view, change);
    else drawGuesses(element, progress);
  }

  const CHARACTERS_READ_PER_SECOND = 18;
  return METHOD_STEPS.map((step) => ({
    seconds: step.say.length / CHARACTERS_READ_PER_SECOND + (step.motion ?? 0),
    motion: step.motion,
    draw: (view, progress) => draw(step, view, progress),
  }));
}
