// One wolf's pulls on the landscape, and the handles with which the reader moves things there.
// biome-ignore-all lint/correctness/noUnusedVariables: method.js uses these

/** What can be moved, and where it starts. @type {Record<string, Place>} */
const PLACES = {
  alpha: [1.9, 1.6],
  beta: [-0.3, 2.4],
  delta: [2.6, -1.1],
  mover: [-3.4, -2.6],
  valley: [1.4, 0.9],
  deep: [-2, 2],
};

/** @type {(view: View, name: string) => Place} */
function placeOf(view, name) {
  const place = view[name]?.split(",").map(Number) ?? [];
  return place.length === 2 && place.every(Number.isFinite) ? place.map(inside) : PLACES[name];
}

/**
 * Lays a handle over each of these things, for the pointer and the arrow keys.
 * @param {HTMLElement} element @param {Ground} ground @param {View} view @param {string[]} names @param {ChangeView} change
 */
function placeHandles(element, { toScreen, fromScreen }, view, names, change) {
  for (const name of Object.keys(PLACES)) {
    const handle = part(element, `.handle[name=${name}]`);
    const place = placeOf(view, name);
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

/** Returns the step of the horizontal coordinate. @type {(ground: Ground, view: View, step: MethodStep, a: number, progress: number) => Pulls} */
function drawPulls(ground, view, { pulls, showsCloud }, a, progress) {
  const { em, disc, line, write, dashed, toScreen } = ground;
  const wolf = placeOf(view, "mover");
  const all = LEADERS.map((name) => placeOf(view, name));
  const leaders = all.slice(0, pulls);
  const random = seeded(1);
  for (let dot = 0; showsCloud && dot < 400 * progress; dot++) {
    const landing = moveWolf(wolf, leaders, a, random).map(({ mean }) => mean);
    disc(...toScreen(landing), em / 9, "trail");
  }
  // All three pull, so that alpha's numbers stay the same when the others join it.
  const [across, up] = moveWolf(wolf, all, a, seeded(334 + (+view.dice || 0)));
  const start = toScreen(wolf);
  const landing = toScreen([across.mean, up.mean]);
  for (const [rank, leader] of leaders.entries()) {
    const pull = toScreen([across.each[rank].target, up.each[rank].target]);
    line([toScreen(leader), pull], LEADERS[rank], em / 6);
    dashed(em / 4, () => line([pull, pulls === 3 ? landing : start], LEADERS[rank], em / 12));
    disc(...pull, 0.34 * em, "night", LEADERS[rank], em / 6);
    if (pulls === 1) write("pull", pull[0], pull[1] - em, 0.9 * em, "text");
  }
  if (pulls === 3) {
    const [x, y] = start.map((from, axis) => from + (landing[axis] - from) * progress);
    line([start, [x, y]], "text", em / 8);
    disc(x, y, 0.45 * em, "ring", "night", 2);
    write("mean", landing[0], landing[1] + 1.1 * em, 0.9 * em, "text");
  }
  disc(...start, 0.5 * em, "text", "night", 2);
  write("wolf", start[0], start[1] + 1.2 * em, 0.9 * em, "text");
  drawLeaders(ground, leaders);
  return { ...across, each: across.each.slice(0, pulls) };
}
