// The first chapter: the method as it was published, with wolves as points on a landscape.

const VALLEY_SEED = 2;
/** With this one, the pack escapes the trap only if `a` starts high. */
const TRAP_SEED = 119;
const SMALL_A = 0.3;
const PULL_FORMULA = "pull = L − A·|C·L − x|";
const A_FORMULA = "A = 2a·r₁ − a";
const C_FORMULA = "C = 2·r₂";

/** @returns {MethodStep[]} */
function methodSteps() {
  const moments = hunt(VALLEY, VALLEY_SEED);
  const [moment] = moments;
  const whole = `${A_FORMULA}      ${C_FORMULA}\n${PULL_FORMULA}\nnew x = the mean of the three pulls`;
  /** @type {(moment: Moment, epoch: number) => MethodStep} */
  const epochStep = (moment, epoch) => ({
    title: epoch === 1 ? "An epoch" : "The pack closes in",
    say:
      epoch === 1
        ? "In one epoch, every wolf makes that move once, and is scored. It stops at the landscape's edge. Then the three best points found so far become the leaders. The dashed ring holds the pack."
        : "From epoch to epoch, a falls in a straight line from 2 towards 0. So the pack first roams, and then the ring shrinks around the leaders.",
    status: `epoch ${epoch} of ${EPOCHS} · a = ${moment.a.toFixed(1)}`,
    formula: `${whole}\na = 2·(1 − epochs done ÷ all epochs)`,
    seconds: epoch < 3 ? undefined : 1.2,
    moment,
    leaders: 3,
    showsRing: true,
  });
  /** @type {(moments: Moment[]) => boolean} */
  const escapes = (moments) => TRAP.height(moments[EPOCHS].leaders[0]) < 2;
  const seeds = Array.from({ length: 200 }, (_, index) => index + 1);
  const share = (/** @type {number | undefined} */ a) =>
    seeds.filter((seed) => escapes(hunt(TRAP, seed, a))).length;
  const onTrap = { landscape: TRAP, leaders: 3 };
  return [
    {
      title: "The Grey Wolf Optimizer",
      say: "It looks for the lowest point of a landscape, marked ✕, without seeing the landscape. It can only pick a point and ask for its height. Mirjalili, Mirjalili and Lewis published it in 2014.",
    },
    {
      title: "A pack of guesses",
      say: "Each wolf is a guess: a point, with two coordinates. Its height is its fitness, and lower is better. Asking for one height is an evaluation. The pack starts at random.",
      moment,
    },
    {
      title: "Three leaders",
      say: "The three best points so far are the leaders: alpha (α), beta (β) and delta (δ). Nobody knows where the lowest point is, so the pack bets that it lies near them.",
      moment,
      leaders: 3,
    },
    {
      title: "One leader's pull",
      say: "Take one wolf, and one of its coordinates, x. Alpha has L there. The pull is a point near L. With two random numbers, A and C, the wolf's distance from C·L, times A, is taken off L. The table has the horizontal coordinate, rounded.",
      formula: PULL_FORMULA,
      leaders: 1,
      pulls: 1,
      a: 0.9,
    },
    {
      title: "A and C are random",
      say: "A lies between −a and a. It says on which side of the leader the pull lands, and how far. C lies between 0 and 2, and blurs where the leader seems to be. The dots are other pulls that could have come.",
      formula: `${A_FORMULA}      ${C_FORMULA}\nr₁ and r₂ are random, from 0 to 1, and new\nfor each wolf, leader and coordinate`,
      leaders: 1,
      pulls: 1,
      a: 0.9,
      showsCloud: true,
    },
    {
      title: "Three pulls, and their mean",
      say: "Beta and delta pull in the same way, each with its own A and C. The wolf moves to the mean of the three pulls, whether that is better or not. Drag a leader, and see what happens.",
      formula: whole,
      leaders: 3,
      pulls: 3,
      a: 0.9,
    },
    {
      title: "A large a explores",
      say: "The dots are places where the wolf could land. With a at 2, |A| is often above 1, which can throw a pull farther from its leader than the wolf was. The wolf may land almost anywhere.",
      formula: whole,
      leaders: 3,
      pulls: 3,
      a: 2,
      showsCloud: true,
    },
    {
      title: "A small a closes in",
      say: "With a small a, every pull stays near its leader, and the wolf lands among the three. At 0 it lands exactly on their mean. Move the slider to try it.",
      formula: whole,
      leaders: 3,
      pulls: 3,
      a: 0.4,
      showsCloud: true,
    },
    ...moments.map(epochStep).slice(1),
    {
      title: "A trap",
      say: "Why explore at all? Here a wide, shallow valley draws the first leaders, and the lowest point lies in a narrow one far away.",
      moment: hunt(TRAP, TRAP_SEED)[0],
      ...onTrap,
    },
    {
      title: "With a small a, it is caught",
      say: `With a held at ${SMALL_A}, the pack closes in at once, and never looks elsewhere. Of ${seeds.length} such runs, only ${share(SMALL_A)} end in the deep valley.`,
      moment: hunt(TRAP, TRAP_SEED, SMALL_A)[EPOCHS],
      status: `after ${EPOCHS} epochs`,
      ...onTrap,
    },
    {
      title: "With a falling a, it can escape",
      say: `From the same start, but with a falling from 2, a roaming wolf finds the deep valley. That is luck, and no promise: of ${seeds.length} such runs, ${share(undefined)} end there.`,
      moment: hunt(TRAP, TRAP_SEED)[EPOCHS],
      status: `after ${EPOCHS} epochs`,
      ...onTrap,
    },
  ];
}

/** @param {HTMLElement} element @param {(frame: number) => void} seek @returns {Frame[]} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function methodFrames(element, seek) {
  const steps = methodSteps();
  const canvas = part(element, "canvas");
  const slider = part(element, ".knobs input");
  /** The one wolf and its leaders, which the reader can drag. */
  const places = [
    [1.9, 1.6],
    [-0.3, 2.4],
    [2.6, -1.1],
    [-3.4, -2.6],
  ];
  let seed = 334;
  let current = -1;
  let dragged = -1;
  /** @type {(point: number[]) => Place} */
  let placeAt = (point) => point;

  function draw() {
    const step = steps[current];
    const view = drawLandscape(canvas, step.landscape ?? VALLEY);
    const { em, disc, write, toScreen } = view;
    placeAt = view.fromScreen;
    if (step.moment) drawPack(view, step.moment, step);
    fillTable(part(element, ".pulls"), []);
    if (step.pulls) drawPulls(view, step);
    const leaders = (step.moment?.leaders ?? places).slice(0, step.leaders ?? 0).map(toScreen);
    // Leaders that would hide one another get their letters beside them.
    const isCrowded = leaders.some((one, rank) =>
      leaders.slice(0, rank).some((other) => distance(one, other) < 1.4 * em),
    );
    for (const [rank, [x, y]] of [...leaders.entries()].reverse()) {
      /** @type {[number, number]} */
      const label = isCrowded ? [x + 2.4 * em * (rank - 1), y - 2.6 * em] : [x, y];
      view.line([[x, y], label], LEADERS[rank], em / 10);
      disc(...label, 0.7 * em, LEADERS[rank], "night", 2);
      write("αβδ"[rank], ...label, em, "night");
    }
  }

  /** @param {ReturnType<typeof drawLandscape>} view @param {Moment} moment @param {MethodStep} step */
  function drawPack(
    { em, scale, disc, line, dashed, toScreen },
    { wolves, before },
    { showsRing },
  ) {
    const middle = [0, 1].map(
      (axis) => wolves.reduce((sum, wolf) => sum + wolf[axis], 0) / wolves.length,
    );
    const radius = Math.max(...wolves.map((wolf) => distance(wolf, middle))) * scale + 0.6 * em;
    if (showsRing) {
      dashed(em / 2, () => disc(...toScreen(middle), radius, "", "ring", em / 7));
      for (const [index, wolf] of wolves.entries())
        line([before[index], wolf].map(toScreen), "trail", em / 14);
    }
    for (const wolf of wolves) disc(...toScreen(wolf), 0.36 * em, "text", "night", 2);
  }

  /** @param {ReturnType<typeof drawLandscape>} view @param {MethodStep} step */
  function drawPulls({ em, disc, line, write, dashed, toScreen }, { pulls, showsCloud }) {
    const wolf = places[3];
    const leaders = places.slice(0, pulls);
    const a = slider.valueAsNumber;
    part(element, ".knobs output").textContent = a.toFixed(1);
    const random = seeded(1);
    for (let dot = 0; showsCloud && dot < 400; dot++) {
      disc(
        ...toScreen(moveWolf(wolf, leaders, a, random).map(({ mean }) => mean)),
        em / 9,
        "trail",
      );
    }
    // All three pull, so that alpha's numbers stay the same when the others join it.
    const [across, up] = moveWolf(wolf, places.slice(0, 3), a, seeded(seed));
    const each = across.each.slice(0, pulls);
    fillTable(part(element, ".pulls"), pullRows({ ...across, each }));
    const landing = toScreen([across.mean, up.mean]);
    for (const [rank, leader] of leaders.entries()) {
      const pull = toScreen([across.each[rank].target, up.each[rank].target]);
      line([toScreen(leader), pull], LEADERS[rank], em / 6);
      dashed(em / 4, () =>
        line([pull, pulls === 3 ? landing : toScreen(wolf)], LEADERS[rank], em / 12),
      );
      disc(...pull, 0.34 * em, "night", LEADERS[rank], em / 6);
      if (pulls === 1) write("pull", pull[0], pull[1] + 1.1 * em, 0.9 * em, "text");
    }
    const [x, y] = toScreen(wolf);
    if (pulls === 3) {
      line([[x, y], landing], "text", em / 8);
      disc(...landing, 0.45 * em, "ring", "night", 2);
      write("mean", landing[0], landing[1] + 1.1 * em, 0.9 * em, "text");
    }
    disc(x, y, 0.5 * em, "text", "night", 2);
    write("wolf", x, y + 1.2 * em, 0.9 * em, "text");
  }

  const pointed = (/** @type {PointerEvent} */ { offsetX, offsetY }) => placeAt([offsetX, offsetY]);
  canvas.onpointerdown = (event) => {
    const { pulls } = steps[current];
    const movable = pulls ? [...places.keys()].filter((index) => index < pulls || index === 3) : [];
    const far = (/** @type {number} */ index) => distance(places[index], pointed(event));
    dragged =
      movable.sort((one, other) => far(one) - far(other)).find((index) => far(index) < 1) ?? -1;
    if (dragged < 0) return;
    canvas.setPointerCapture(event.pointerId);
    seek(current);
  };
  canvas.onpointermove = (event) => {
    if (dragged < 0) return;
    places[dragged] = pointed(event).map((value) => Math.max(-REACH, Math.min(REACH, value)));
    draw();
  };
  canvas.onlostpointercapture = () => {
    dragged = -1;
  };
  slider.oninput = () => seek(current);
  part(element, ".knobs button").onclick = () => {
    seed++;
    seek(current);
  };

  return steps.map((step, index) => ({
    seconds: step.seconds ?? step.say.length / 18,
    draw() {
      if (current !== index) slider.value = `${step.a ?? 0}`;
      current = index;
      part(element, "h2").textContent = step.title;
      part(element, ".say").textContent = step.say;
      part(element, ".status").textContent = step.status ?? "";
      part(element, ".formula").textContent = step.formula ?? "";
      element.classList.toggle("touchable", Boolean(step.pulls));
      draw();
    },
  }));
}
