// The second chapter's map: every possible wolf with its fitness, and the pack that hops over them.
// biome-ignore-all lint/correctness/noUnusedVariables: primer.js uses these

/** A wolf's numbers, as the view writes them. @param {Wolf} wolf */
const numbersOf = (wolf) => wolf.numbers.map(([, value]) => value).join(",");

/** The size of a leader's mark in a place of the map. @type {(area: Area, em: number) => number} */
const leaderRadius = ({ width }, em) => Math.min(0.62 * em, 0.14 * width);

/**
 * The last coordinate runs across the map, and the others down it. The wolves come in that order.
 * @param {Surface} tools @param {Primer} primer
 */
function layOutMap({ width, height, em }, { wolves, ways }) {
  const columns = ways[ways.length - 1].length;
  const [left, top] = [Math.min(6.6 * em, 0.25 * width), 1.4 * em];
  const cell = {
    width: (width - left - 2) / columns,
    height: (height - top - 2) / (wolves.length / columns),
  };
  /** @type {(wolf: Wolf) => Area} */
  function areaOf(wolf) {
    const index = wolves.findIndex((other) => numbersOf(other) === numbersOf(wolf));
    const [row, column] = [Math.floor(index / columns), index % columns];
    return { ...cell, left: left + column * cell.width, top: top + row * cell.height };
  }
  /** @type {(x: number, y: number) => Wolf | undefined} */
  function wolfAt(x, y) {
    const [row, column] = [
      Math.floor((y - top) / cell.height),
      Math.floor((x - left) / cell.width),
    ];
    return row >= 0 && column >= 0 && column < columns ? wolves[row * columns + column] : undefined;
  }
  return { left, top, columns, areaOf, wolfAt };
}

/** Draws the fitness of each wolf, and frames the `chosen` one. @type {(tools: Surface, map: MapLayout, wolves: Wolf[], chosen: Wolf | null) => void} */
function drawFitnessMap({ em, box, write, faded }, { left, top, columns, areaOf }, wolves, chosen) {
  // The shade goes by rank, since a few dead ends are far higher than all the rest.
  const heights = [...new Set(wolves.map((wolf) => wolf.fitness ?? 0))].sort(
    (one, other) => one - other,
  );
  const named = (/** @type {Wolf} */ wolf) =>
    wolf.numbers.map(([, value], index) => `${COORDINATE_NAMES[index]} = ${value}`);
  const size = Math.min(0.85 * em, left / 7.6);
  for (const [index, wolf] of wolves.entries()) {
    const area = areaOf(wolf);
    const [x, y] = [area.left + area.width / 2, area.top + area.height / 2];
    box(area, "dusk");
    faded(0.88 ** heights.indexOf(wolf.fitness ?? 0), () => box(area, "valley"));
    box(area, "", "night", 2);
    // In a narrow place the fitness shrinks and moves right, so that three digits fit beside a
    // leader's mark.
    const fontSize = Math.min(em, 0.4 * area.height, 0.29 * area.width);
    const clearOfLeader = area.left + 2.3 * leaderRadius(area, em) + 1.1 * fontSize;
    write(
      `${wolf.fitness}`,
      Math.max(x, clearOfLeader),
      area.top + 0.32 * area.height,
      fontSize,
      "text",
    );
    if (index < columns) write(named(wolf).slice(-1).join(), x, top / 2, size, "faint");
    if (index % columns === 0)
      write(named(wolf).slice(0, -1).join(", "), 0, y, size, "faint", "left");
  }
  if (chosen?.numbers.length) box(areaOf(chosen), "", "title", em / 6);
}

/** The wolves hop from where they stood before the scene. @type {(tools: Surface, map: MapLayout, story: Story, scene: Scene, progress: number) => void} */
function drawPackOnMap(tools, { areaOf }, { packs, wolves }, scene, progress) {
  const { em, line, disc, write } = tools;
  const pack = packs[scene.pack ?? -1];
  if (!pack) return;
  const before = packs[scene.film[0]] ?? pack;
  const share = stretch(progress, 0.05, 0.85);

  for (const [member, wolf] of pack.wolves.entries()) {
    // Each member has its own spot within a place, so that several can share one.
    const [from, to] = [before.wolves[member], wolf].map((index) => {
      const { left, top, width, height } = areaOf(wolves[index]);
      return [left + ((member + 0.5) / pack.wolves.length) * width, top + 0.74 * height];
    });
    const lift = Math.min(2.5 * em, distance(from, to) / 3);
    const onArc = (/** @type {number} */ part) => {
      const [x, y] = between(from, to, part);
      return /** @type {[number, number]} */ ([x, y - 4 * lift * part * (1 - part)]);
    };
    const radius = Math.min(0.55 * em, areaOf(wolves[wolf]).width / 7);
    line(
      Array.from({ length: 21 }, (_, piece) => onArc((share * piece) / 20)),
      "ring",
      em / 8,
    );
    disc(...onArc(0), em / 6, "ring");
    disc(...onArc(share), radius, "text", "night", 1.5);
    write(`${member + 1}`, ...onArc(share), 1.4 * radius, "night");
  }
  for (const [rank, { wolf }] of (share < 1 ? before : pack).leaders.entries()) {
    const area = areaOf(wolves[wolf]);
    const radius = leaderRadius(area, em);
    drawLeader(tools, [area.left + 1.2 * radius, area.top + 0.3 * area.height], rank, radius);
  }
}
