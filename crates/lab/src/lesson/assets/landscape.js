// The Grey Wolf Optimizer as it was published, on two landscapes, and how those are drawn.
// biome-ignore-all lint/correctness/noUnusedVariables: method.js uses these

/** Each coordinate runs from −REACH to REACH. */
const REACH = 5;
const PACK_SIZE = 12;
const EPOCHS = 10;

/** @type {(one: Place, other: Place) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @type {Landscape} */
const VALLEY = {
  lowest: [1.4, 0.9],
  height: ([x, y]) => Math.hypot(x - 1.4 + 0.35 * (y - 0.9), 1.2 * (y - 0.9)),
};

/** A wide, shallow valley hides a narrow, deep one. @type {Landscape} */
const TRAP = {
  lowest: [-2, 2],
  height: (place) => Math.min(2 + 0.45 * distance(place, [2.5, -2]), 3 * distance(place, [-2, 2])),
};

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

/** The random start, and the pack after each epoch. `fixedA` keeps `a` from falling. @type {(landscape: Landscape, seed: number, fixedA?: number) => Moment[]} */
function hunt({ height }, seed, fixedA) {
  const random = seeded(seed);
  const best = (/** @type {Place[]} */ places) =>
    [...places].sort((one, other) => height(one) - height(other)).slice(0, 3);
  const start = Array.from({ length: PACK_SIZE }, () =>
    [0, 1].map(() => (2 * random() - 1) * REACH * 0.94),
  );
  const moments = [{ a: fixedA ?? 2, wolves: start, before: start, leaders: best(start) }];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const { wolves: before, leaders } = moments[epoch];
    const a = fixedA ?? 2 * (1 - epoch / EPOCHS);
    const inside = (/** @type {Pulls} */ { mean }) => Math.max(-REACH, Math.min(REACH, mean));
    const wolves = before.map((wolf) => moveWolf(wolf, leaders, a, random).map(inside));
    moments.push({ a, wolves, before, leaders: best([...leaders, ...wolves]) });
  }
  return moments;
}

/** Draws the heights as bands, lowest in the strongest colour. @param {HTMLCanvasElement} canvas @param {Landscape} landscape */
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

  const pixels = 400;
  const image = new ImageData(pixels, pixels);
  const rgb = [1, 3, 5].map((index) =>
    parseInt(
      colour("valley")
        .trim()
        .slice(index, index + 2),
      16,
    ),
  );
  for (let index = 0; index < pixels * pixels; index++) {
    const place = [index % pixels, pixels - 1 - Math.floor(index / pixels)].map(
      (pixel) => (((pixel + 0.5) / pixels) * 2 - 1) * REACH,
    );
    const band = Math.floor(landscape.height(place) / 0.6);
    for (const [channel, value] of rgb.entries()) image.data[4 * index + channel] = value;
    image.data[4 * index + 3] = 255 * 0.8 ** band;
  }
  const bands = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  bands.getContext("2d")?.putImageData(image, 0, 0);
  pen.beginPath();
  pen.rect(left, top, side, side);
  pen.clip();
  Object.assign(pen, { fillStyle: colour("dusk") }).fill();
  pen.drawImage(bands, left, top, side, side);
  for (const tick of [-4, -2, 0, 2, 4]) {
    write(
      `${tick}`.replace("-", "−"),
      toScreen([tick, 0])[0],
      top + side - 0.7 * em,
      0.8 * em,
      "faint",
    );
  }
  write("✕", ...toScreen(landscape.lowest), em, "text");
  return { ...tools, scale, toScreen, fromScreen };
}
