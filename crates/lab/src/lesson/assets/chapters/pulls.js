// Draws one wolf's move on the first chapter's landscape, and lets the reader drag things there.
//
// A wolf is a guess, which is a place [x, y]. Each of the best wolves, the leaders, pulls each
// coordinate to L − A·|C·L − x|, and the wolf moves to the mean of the pulls. A `move` has this
// calculation for the x and for the y coordinate. `shares` says how much of each part of the
// formula is drawn, from 0 to 1: the "ghost" C·L, the "gap" |C·L − x|, the "scale" by A, and the
// "mean".
//
// A `ground` has the drawing functions of canvas.js, and converts places to pixels. `em` is the
// font size in pixels, and the `view` is the page's state.
// biome-ignore-all lint/correctness/noUnusedVariables: method.js uses these

/**
 * Parses the place that the view stores under `name`, such as "1.5,-2". Returns `fallback` if that
 * is missing or invalid.
 * @type {(view: View, name: string, fallback: Place) => Place}
 */
function placeOf(view, name, fallback) {
  const place = view[name]?.split(",").map(Number) ?? [];
  const isValid = place.length === 2 && place.every(Number.isFinite);
  return isValid ? place.map(clampToLandscape) : fallback;
}

/**
 * How far each arrow key moves a handle, in x and in y.
 * @type {Record<string, number[]>}
 */
const ARROW_KEY_STEPS = {
  ArrowLeft: [-0.2, 0],
  ArrowRight: [0.2, 0],
  ArrowUp: [0, 0.2],
  ArrowDown: [0, -0.2],
};

/**
 * Puts a handle on each of the `places` that is named in `draggable`, and hides the other handles.
 * The reader can drag a handle or move it with the arrow keys, which stores its place in the view.
 * @param {HTMLElement} element
 * @param {Ground} ground
 * @param {Places} places
 * @param {string[]} draggable
 * @param {ChangeView} change
 */
function placeHandles(element, { toScreen, fromScreen }, places, draggable, change) {
  for (const [name, place] of Object.entries(places)) {
    const handle = findElement(element, `.handle[name=${name}]`);
    const [x, y] = toScreen(place);
    handle.hidden = !draggable.includes(name);
    Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });

    const moveTo = (/** @type {Place} */ target) => {
      const rounded = target.map((value) => Number(clampToLandscape(value).toFixed(1)));
      change({ [name]: rounded.join(",") });
    };
    handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
    handle.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const { left, top } = findElement(element, "canvas").getBoundingClientRect();
      moveTo(fromScreen([clientX - left, clientY - top]));
    };
    handle.onkeydown = (event) => {
      const step = ARROW_KEY_STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      moveTo(place.map((value, axis) => value + step[axis]));
    };
  }
}

/**
 * Draws the wolf whose move is being worked out, with a label.
 * @type {(ground: Ground, wolf: Place) => void}
 */
function drawMover({ em, disc, write, toScreen }, wolf) {
  const [x, y] = toScreen(wolf);
  disc(x, y, 0.5 * em, "text", "night", 2);
  write("wolf", x, y + 1.3 * em, 0.9 * em, "text");
}

/**
 * Draws the first leader's pull, part by part. Each coordinate has a bar for its gap and an arrow
 * for its pull. Those of the x coordinate are thicker, because the captions discuss that one.
 * @type {(ground: Ground, move: Step[], shares: Shares) => void}
 */
function drawFormula(ground, move, shares) {
  const { em, line, segment, disc, write, arrow, dashed, faded, toScreen } = ground;
  const pulls = move.map(({ each }) => each[0]);
  const origin = toScreen([0, 0]);
  const wolf = toScreen(move.map(({ from }) => from));
  const leader = toScreen(pulls.map((pull) => pull.leader));
  const finalGhost = toScreen(pulls.map((pull) => pull.big_c * pull.leader));
  const finalTarget = toScreen(pulls.map((pull) => pull.target));
  const ghost = lerpPoint(leader, finalGhost, shares.ghost);
  const target = lerpPoint(leader, finalTarget, shares.scale);

  // The ghost lies on the line from the origin through the leader.
  dashed(em / 5, () => line([origin, leader, ghost], "ghost", em / 10));
  disc(...origin, em / 6, "ghost");
  write("0", origin[0] + 0.6 * em, origin[1] + 0.6 * em, 0.9 * em, "ghost");

  // The bars and the arrows each go sideways to a corner, and then up or down.
  const gapCorner = [ghost[0], wolf[1]];
  segment(wolf, lerpPoint(wolf, gapCorner, shares.gap), "gap", em / 2.4);
  segment(gapCorner, lerpPoint(gapCorner, ghost, shares.gap), "gap", em / 8);
  const pullCorner = [target[0], leader[1]];
  arrow(leader, pullCorner, "scale", em / 2.4);
  arrow(pullCorner, target, "scale", em / 6);

  dashed(em / 5, () => disc(...ghost, 0.7 * em, "night", "ghost", em / 7));
  write(LEADER_LETTERS[0], ...ghost, em, "ghost");
  faded(shares.scale, () => {
    disc(...target, 0.34 * em, "night", "alpha", em / 6);
    write("pull", target[0] - 1.6 * em, target[1], 0.9 * em, "text");
  });
}

/**
 * Repeats the wolf's move with many random numbers, and draws a dot wherever it lands. Only a
 * `share` of the dots, from 0 to 1, is drawn.
 * @type {(ground: Ground, wolf: Place, leaders: Place[], a: number, share: number) => void}
 */
function drawCloud({ em, disc, toScreen }, wolf, leaders, a, share) {
  const DOTS = 400;
  const random = seeded(1);
  for (let dot = 0; dot < DOTS * share; dot++) {
    const landing = moveWolf(wolf, leaders, a, random).map(({ mean }) => mean);
    disc(...toScreen(landing), em / 9, "trail");
  }
}

/**
 * Draws an arrow for each leader's pull, and then the wolf's path to the mean of the pulls.
 * @type {(ground: Ground, move: Step[], shares: Shares) => void}
 */
function drawPulls(ground, [stepX, stepY], shares) {
  const { em, disc, line, write, arrow, dashed, faded, toScreen } = ground;
  const landing = toScreen([stepX.mean, stepY.mean]);
  for (const [rank, pullX] of stepX.each.entries()) {
    const pullY = stepY.each[rank];
    const leader = toScreen([pullX.leader, pullY.leader]);
    const target = lerpPoint(leader, toScreen([pullX.target, pullY.target]), shares.scale);
    arrow(leader, target, "scale", em / 5);
    faded(shares.mean, () => dashed(em / 4, () => line([target, landing], LEADERS[rank], em / 10)));
    disc(...target, 0.34 * em * shares.scale, "night", LEADERS[rank], em / 6);
  }

  if (shares.mean === 0) return;
  const start = toScreen([stepX.from, stepY.from]);
  const now = lerpPoint(start, landing, shares.mean);
  line([start, now], "text", em / 8);
  disc(...now, 0.45 * em, "night", "text", em / 5);
  faded(shares.mean, () => write("mean", landing[0], landing[1] + 1.2 * em, 0.9 * em, "text"));
}
