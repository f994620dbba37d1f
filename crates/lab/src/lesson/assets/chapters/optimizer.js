// The Grey Wolf Optimizer as it was published, and two landscapes on which the first chapter runs
// it.
//
// A landscape gives a height for each place [x, y], and the optimizer searches for the lowest
// place. It keeps a pack of guesses, called wolves. The three lowest places found so far are the
// leaders. In each epoch, every leader pulls every wolf, and the wolf moves to the mean of the
// pulls. The parameter `a` limits how far a pull lands from its leader, and falls from epoch to
// epoch.
// biome-ignore-all lint/correctness/noUnusedVariables: the first chapter uses these

/** Each coordinate runs from −REACH to REACH. */
const REACH = 5;
const EPOCHS = 10;

const clampToLandscape = (/** @type {number} */ value) => clampBetween(value, -REACH, REACH);

/**
 * Returns a landscape with one slanted, oval valley around `lowest`.
 * @type {(lowest: Place) => Landscape}
 */
const valley = (lowest) => ({
  name: `valley ${lowest}`,
  lowest,
  goal: 0.2,
  height: ([x, y]) => Math.hypot(x - lowest[0] + 0.35 * (y - lowest[1]), 1.2 * (y - lowest[1])),
});

/**
 * Returns a landscape with a narrow, deep valley around `lowest`, and a wide, shallow one that
 * distracts the pack. A search succeeds if it gets below the floor of the shallow valley.
 * @type {(lowest: Place) => Landscape}
 */
function trap(lowest) {
  const SHALLOW_CENTRE = [2.5, -2];
  const SHALLOW_FLOOR = 2;
  return {
    name: `trap ${lowest}`,
    lowest,
    goal: SHALLOW_FLOOR,
    height(place) {
      const shallow = SHALLOW_FLOOR + 0.45 * distance(place, SHALLOW_CENTRE);
      const deep = 3 * distance(place, lowest);
      return Math.min(shallow, deep);
    },
  };
}

/**
 * Returns a function that calls `work` only if it has no result for `key` yet. It keeps a few
 * results, and forgets them all when it is full.
 * @template T
 * @returns {(key: string, work: () => T) => T}
 */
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

/**
 * Returns a generator of random numbers from 0 to 1, which are the same for the same seed. The
 * algorithm is Mulberry32.
 * @param {number} seed
 */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * Returns the pull of one leader on a coordinate whose value is `from`. `bigA` and `bigC` are the
 * formula's A and C.
 * @type {(from: number, leader: number, bigA: number, bigC: number) => Omit<Pull, "random">}
 */
function pullOf(from, leader, bigA, bigC) {
  const target = leader - bigA * Math.abs(bigC * leader - from);
  return { leader, big_a: bigA, big_c: bigC, target };
}

/**
 * Moves one coordinate of a wolf, whose value is `from`. `leaders` has each leader's value for the
 * same coordinate. Returns each pull, and their mean, which is the new value.
 * @type {(from: number, leaders: number[], a: number, random: () => number) => Step}
 */
function publishedStep(from, leaders, a, random) {
  const each = [];
  let sum = 0;
  for (const leader of leaders) {
    const bigA = 2 * a * random() - a;
    const bigC = 2 * random();
    const pull = pullOf(from, leader, bigA, bigC);
    each.push(pull);
    sum += pull.target;
  }
  return { from, each, mean: sum / each.length };
}

/**
 * Moves a wolf, and returns the step of its x coordinate and that of its y coordinate.
 * @type {(wolf: Place, leaders: Place[], a: number, random: () => number) => Step[]}
 */
function moveWolf(wolf, leaders, a, random) {
  return wolf.map((from, axis) => {
    const leaderValues = leaders.map((leader) => leader[axis]);
    return publishedStep(from, leaderValues, a, random);
  });
}

/**
 * Returns `count` random places.
 * @type {(count: number, random: () => number) => Place[]}
 */
function scatter(count, random) {
  const coordinate = () => (2 * random() - 1) * REACH;
  return Array.from({ length: count }, () => [coordinate(), coordinate()]);
}

/**
 * Returns the three lowest of these places, with the lowest first.
 * @type {(landscape: Landscape, places: Place[]) => Place[]}
 */
const leadersOf = ({ height }, places) =>
  places
    .map((place) => ({ place, fitness: height(place) }))
    .sort((one, other) => one.fitness - other.fitness)
    .slice(0, 3)
    .map(({ place }) => place);

/**
 * Runs the optimizer. Returns the pack at its random start, and after each epoch.
 * @type {(landscape: Landscape, pack: PackSettings, seed: number) => Moment[]}
 */
function searchLandscape(landscape, { wolves: size, from, to }, seed) {
  const random = seeded(seed);
  const start = scatter(size, random);
  const moments = [{ a: from, wolves: start, leaders: leadersOf(landscape, start) }];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const { wolves: before, leaders } = moments[epoch];
    const a = from + ((to - from) * epoch) / EPOCHS;
    const wolves = before.map((wolf) =>
      moveWolf(wolf, leaders, a, random).map(({ mean }) => clampToLandscape(mean)),
    );
    moments.push({ a, wolves, leaders: leadersOf(landscape, [...leaders, ...wolves]) });
  }
  return moments;
}
