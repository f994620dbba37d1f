// One wolf's pulls on the landscape, and the handles with which the reader moves things there.
// biome-ignore-all lint/correctness/noUnusedVariables: method.js uses these

/** The place that the view gives this name, or else its `usual` one. @type {(view: View, name: string, usual: Place) => Place} */
function placeOf(view, name, usual) {
  const place = view[name]?.split(",").map(Number) ?? [];
  return place.length === 2 && place.every(Number.isFinite) ? place.map(inside) : usual;
}

/**
 * Lays a handle over each of these things, for the pointer and the arrow keys.
 * @param {HTMLElement} element @param {Ground} ground @param {Places} places @param {string[]} names @param {ChangeView} change
 */
function placeHandles(element, { toScreen, fromScreen }, places, names, change) {
  for (const [name, place] of Object.entries(places)) {
    const handle = part(element, `.handle[name=${name}]`);
    const [x, y] = toScreen(place);
    const move = (/** @type {Place} */ to) =>
      change({ [name]: `${to.map((value) => +inside(value).toFixed(1))}` });
    handle.hidden = !names.includes(name);
    Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });
    handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
    handle.onpointermove = ({ pointerId, clientX, clientY }) => {
      const { left, top } = part(element, "canvas").getBoundingClientRect();
      if (handle.hasPointerCapture(pointerId)) move(fromScreen([clientX - left, clientY - top]));
    };
    handle.onkeydown = (event) => {
      const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
      const way = ways[/** @type {keyof typeof ways} */ (event.key)];
      if (!way) return;
      event.preventDefault();
      move(place.map((value, axis) => value + 0.2 * way[axis]));
    };
  }
}

/** The wolf whose move is worked out. @type {(ground: Ground, wolf: Place) => void} */
function drawMover({ em, disc, write, toScreen }, wolf) {
  const [x, y] = toScreen(wolf);
  disc(x, y, 0.5 * em, "text", "night", 2);
  write("wolf", x, y + 1.3 * em, 0.9 * em, "text");
}

/**
 * Builds alpha's pull up part by part. Each coordinate has its own bar and its own arrow, and
 * those of the horizontal one are bold.
 * @type {(ground: Ground, move: Step[], shares: Shares) => void}
 */
function drawFormula(ground, move, shares) {
  const { em, line, disc, write, arrow, dashed, faded, toScreen } = ground;
  const pulls = move.map(({ each }) => each[0]);
  const wolf = toScreen(move.map(({ from }) => from));
  const leader = toScreen(pulls.map((pull) => pull.leader));
  const farthest = toScreen(pulls.map((pull) => pull.big_c * pull.leader));
  const ghost = between(leader, farthest, shares.ghost);
  const target = between(leader, toScreen(pulls.map((pull) => pull.target)), shares.scale);
  const origin = toScreen([0, 0]);

  dashed(em / 5, () => line([origin, leader, ghost], "ghost", em / 10));
  disc(...origin, em / 6, "ghost");
  write("0", origin[0] + 0.6 * em, origin[1] + 0.6 * em, 0.9 * em, "ghost");
  const corner = [ghost[0], wolf[1]];
  line([wolf, between(wolf, corner, shares.gap)], "gap", em / 2.4);
  line([corner, between(corner, ghost, shares.gap)], "gap", em / 8);
  arrow(leader, [target[0], leader[1]], "scale", em / 2.4);
  arrow([target[0], leader[1]], target, "scale", em / 6);
  dashed(em / 5, () => disc(...ghost, 0.7 * em, "night", "ghost", em / 7));
  write(LEADER_LETTERS[0], ...ghost, em, "ghost");
  faded(shares.scale, () => {
    disc(...target, 0.34 * em, "night", "alpha", em / 6);
    write("pull", target[0] - 1.6 * em, target[1], 0.9 * em, "text");
  });
}

/** Places at which the wolf could land, for many random numbers. @type {(ground: Ground, wolf: Place, leaders: Place[], a: number, share: number) => void} */
function drawCloud({ em, disc, toScreen }, wolf, leaders, a, share) {
  const DOTS = 400;
  const random = seeded(1);
  for (let dot = 0; dot < DOTS * share; dot++) {
    const landing = moveWolf(wolf, leaders, a, random).map(({ mean }) => mean);
    disc(...toScreen(landing), em / 9, "trail");
  }
}

/** Each leader's pull, and with three of them the wolf's way to their mean. @type {(ground: Ground, move: Step[], shares: Shares) => void} */
function drawPulls(
  { em, disc, line, write, arrow, dashed, faded, toScreen },
  [across, up],
  shares,
) {
  const landing = toScreen([across.mean, up.mean]);
  for (const [rank, pull] of across.each.entries()) {
    const leader = toScreen([pull.leader, up.each[rank].leader]);
    const target = between(leader, toScreen([pull.target, up.each[rank].target]), shares.scale);
    arrow(leader, target, "scale", em / 5);
    faded(shares.mean, () => dashed(em / 4, () => line([target, landing], LEADERS[rank], em / 10)));
    disc(...target, 0.34 * em * shares.scale, "night", LEADERS[rank], em / 6);
  }
  if (shares.mean === 0) return;
  const start = toScreen([across.from, up.from]);
  const now = between(start, landing, shares.mean);
  line([start, now], "text", em / 8);
  disc(...now, 0.45 * em, "night", "text", em / 5);
  faded(shares.mean, () => write("mean", landing[0], landing[1] + 1.2 * em, 0.9 * em, "text"));
}
