// The Grey Wolf Optimizer as it was published, and two landscapes for it.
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

/** One leader's pull on a coordinate. @type {(from: number, leader: number, bigA: number, bigC: number) => Omit<Pull, "random">} */
function pullOf(from, leader, bigA, bigC) {
  const target = leader - bigA * Math.abs(bigC * leader - from);
  return { leader, big_a: bigA, big_c: bigC, target };
}

/** The published step, for one coordinate. @type {(from: number, leaders: number[], a: number, random: () => number) => Step} */
function publishedStep(from, leaders, a, random) {
  const each = leaders.map((leader) => pullOf(from, leader, 2 * a * random() - a, 2 * random()));
  return { from, each, mean: each.reduce((sum, pull) => sum + pull.target, 0) / each.length };
}

/** The step for both coordinates. @type {(wolf: Place, leaders: Place[], a: number, random: () => number) => Step[]} */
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
