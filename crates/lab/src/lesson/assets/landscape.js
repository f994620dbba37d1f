// The Grey Wolf Optimizer as it was published, on two landscapes, and how those are drawn.
// biome-ignore-all lint/correctness/noUnusedVariables: the first chapter uses these

/** Each coordinate runs from −REACH to REACH. */
const REACH = 5;
const EPOCHS = 10;

const inside = (/** @type {number} */ value) => Math.max(-REACH, Math.min(REACH, value));

/** `goal` is the height below which a run has found the lowest point. @type {(lowest: Place) => Landscape} */
const valley = (lowest) => ({
  name: `valley ${lowest}`,
  lowest,
  goal: 0.2,
  height: ([x, y]) => Math.hypot(x - lowest[0] + 0.35 * (y - lowest[1]), 1.2 * (y - lowest[1])),
});

/** A wide, shallow valley hides a narrow, deep one. @type {(lowest: Place) => Landscape} */
const trap = (lowest) => ({
  name: `trap ${lowest}`,
  lowest,
  goal: 2,
  height: (place) => Math.min(2 + 0.45 * distance(place, [2.5, -2]), 3 * distance(place, lowest)),
});

/** Keeps the last few results of some slow work. @template T @returns {(key: string, work: () => T) => T} */
function createCache() {
  /** @type {Map<string, T>} */
  const known = new Map();
  return (key, work) => {
    if (known.size > 8 && !known.has(key)) known.clear();
    const result = known.get(key) ?? work();
    known.set(key, result);
    return result;
  };
}

/** Numbers from 0 to 1 that a seed repeats (Mulberry32). @param {number} seed */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** The published step, for one coordinate. @type {(from: number, leaders: number[], a: number, random: () => number) => Pulls} */
function publishedStep(from, leaders, a, random) {
  const each = leaders.map((leader) => {
    const r1 = random();
    const r2 = random();
    const big_a = 2 * a * r1 - a;
    const big_c = 2 * r2;
    return {
      random: /** @type {Pull["random"]} */ ([r1, r2]),
      leader,
      big_a,
      big_c,
      target: leader - big_a * Math.abs(big_c * leader - from),
    };
  });
  return { from, a, each, mean: each.reduce((sum, pull) => sum + pull.target, 0) / each.length };
}

/** The step for both coordinates. @type {(wolf: Place, leaders: Place[], a: number, random: () => number) => Pulls[]} */
const moveWolf = (wolf, leaders, a, random) =>
  wolf.map((from, axis) =>
    publishedStep(
      from,
      leaders.map((leader) => leader[axis]),
      a,
      random,
    ),
  );

/** @type {(length: number, random: () => number) => Place[]} */
const scatter = (length, random) =>
  Array.from({ length }, () => [0, 1].map(() => (2 * random() - 1) * REACH));

/** The three lowest. @type {(landscape: Landscape, places: Place[]) => Place[]} */
const leadersOf = ({ height }, places) =>
  places
    .map((place) => ({ place, fitness: height(place) }))
    .sort((one, other) => one.fitness - other.fitness)
    .slice(0, 3)
    .map(({ place }) => place);

/** The random start, and the pack after each epoch. @type {(landscape: Landscape, pack: PackSettings, seed: number) => Moment[]} */
function hunt(landscape, { wolves: size, from, to }, seed) {
  const random = seeded(seed);
  const start = scatter(size, random);
  const moments = [{ a: from, wolves: start, leaders: leadersOf(landscape, start) }];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const { wolves: before, leaders } = moments[epoch];
    const a = from + ((to - from) * epoch) / EPOCHS;
    const wolves = before.map((wolf) =>
      moveWolf(wolf, leaders, a, random).map(({ mean }) => inside(mean)),
    );
    moments.push({ a, wolves, leaders: leadersOf(landscape, [...leaders, ...wolves]) });
  }
  return moments;
}

/** @type {(key: string, work: () => HTMLCanvasElement) => HTMLCanvasElement} */
const keptBands = createCache();

/** The heights as bands, lowest in the strongest colour. @param {Landscape} landscape @param {string} colour */
function paintBands({ height }, colour) {
  const pixels = 400;
  const image = new ImageData(pixels, pixels);
  const coordinate = (/** @type {number} */ pixel) => (((pixel + 0.5) / pixels) * 2 - 1) * REACH;
  for (let index = 0; index < pixels * pixels; index++) {
    const place = [coordinate(index % pixels), -coordinate(Math.floor(index / pixels))];
    image.data[4 * index + 3] = 255 * 0.8 ** Math.floor(height(place) / 0.6);
  }
  const bands = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const pen = /** @type {CanvasRenderingContext2D} */ (bands.getContext("2d"));
  pen.putImageData(image, 0, 0);
  Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: colour });
  pen.fillRect(0, 0, pixels, pixels);
  return bands;
}

/** @param {HTMLCanvasElement} canvas @param {Landscape} landscape */
function drawLandscape(canvas, landscape) {
  const tools = surface(canvas);
  const { pen, width, height, em, colour, write } = tools;
  const side = Math.min(width, height);
  const left = (width - side) / 2;
  const top = (height - side) / 2;
  const scale = side / (2 * REACH);
  /** @type {(place: Place) => [number, number]} */
  const toScreen = ([x, y]) => [left + (x + REACH) * scale, top + (REACH - y) * scale];
  /** @type {(point: number[]) => Place} */
  const fromScreen = ([x, y]) => [(x - left) / scale - REACH, REACH - (y - top) / scale];

  const green = colour("valley");
  const bands = keptBands(landscape.name + green, () => paintBands(landscape, green));
  pen.rect(left, top, side, side);
  pen.clip();
  Object.assign(pen, { fillStyle: colour("dusk") }).fill();
  pen.drawImage(bands, left, top, side, side);
  for (const tick of [-4, -2, 0, 2, 4]) {
    const [x, y] = toScreen([tick, -REACH]);
    write(`${tick}`.replace("-", "−"), x, y - 0.7 * em, 0.8 * em, "faint");
  }
  write("✕", ...toScreen(landscape.lowest), em, "text");
  return { ...tools, toScreen, fromScreen };
}

/** @param {Ground} ground @param {Place[]} leaders */
function drawLeaders({ em, disc, line, write, toScreen }, leaders) {
  const points = leaders.map(toScreen);
  // Leaders that would hide one another get their letters beside them.
  const isCrowded = points.some((one, rank) =>
    points.slice(0, rank).some((other) => distance(one, other) < 1.4 * em),
  );
  for (const [rank, [x, y]] of [...points.entries()].reverse()) {
    const above = y > 4 * em ? -2.6 : 2.6;
    /** @type {[number, number]} */
    const label = isCrowded ? [x + 2.4 * em * (rank - 1), y + above * em] : [x, y];
    line([[x, y], label], LEADERS[rank], em / 10);
    disc(...label, 0.7 * em, LEADERS[rank], "night", 2);
    write("αβδ"[rank], ...label, em, "night");
  }
}

/** The pack at a time between two epochs. @param {Ground} ground @param {Moment[]} moments @param {number} time */
function drawPack({ em, disc, line, toScreen }, moments, time) {
  const epoch = Math.ceil(time);
  const before = moments[Math.max(0, epoch - 1)].wolves;
  const share = (1 - Math.cos(Math.PI * (1 - epoch + time))) / 2;
  for (const [index, to] of moments[epoch].wolves.entries()) {
    const now = before[index].map((from, axis) => from + (to[axis] - from) * share);
    line([before[index], now].map(toScreen), "trail", em / 14);
    disc(...toScreen(now), 0.36 * em, "text", "night", 2);
  }
}
