// Draws the second chapter's map, a grid with a cell for every possible wolf on a small board.
//
// A wolf (a guess) is a row of numbers, its coordinates. Each cell shows that wolf's fitness, which
// counts its faults. The members of the solver's pack are drawn on their cells, and hop to other
// cells when they move. The three best are the leaders. `tools` are the drawing functions from
// canvas.js, and `em` is the font size in pixels.
// biome-ignore-all lint/correctness/noUnusedVariables: primer.js uses these

/**
 * Returns a wolf's numbers as text such as "0,2,1", which identifies the wolf.
 * @param {Wolf} wolf
 */
const numbersOf = (wolf) => wolf.numbers.map(([, value]) => value).join(",");

/**
 * Returns the radius of a leader's disc within a cell of the map.
 * @type {(cell: Area, em: number) => number}
 */
const leaderRadius = ({ width }, em) => Math.min(0.62 * em, 0.14 * width);

/**
 * Lays out the map, with a column for each value of the last coordinate, and a row for each
 * combination of the others. The primer's `wolves` are sorted so that they fill it row by row.
 * @param {Surface} tools
 * @param {Primer} primer
 */
function layOutMap({ width, height, em }, { wolves, ways }) {
  const columns = ways[ways.length - 1].length;
  const rows = wolves.length / columns;
  // The margins on the left and at the top are for the labels.
  const left = Math.min(6.6 * em, 0.25 * width);
  const top = 1.4 * em;
  const cell = { width: (width - left - 2) / columns, height: (height - top - 2) / rows };

  /** @type {(wolf: Wolf) => Area} */
  function cellOf(wolf) {
    const index = wolves.findIndex((other) => numbersOf(other) === numbersOf(wolf));
    const row = Math.floor(index / columns);
    const column = index % columns;
    return { ...cell, left: left + column * cell.width, top: top + row * cell.height };
  }

  /**
   * Returns the wolf whose cell contains this pixel, if there is one.
   * @type {(x: number, y: number) => Wolf | undefined}
   */
  function wolfAt(x, y) {
    const row = Math.floor((y - top) / cell.height);
    const column = Math.floor((x - left) / cell.width);
    if (row < 0 || column < 0 || column >= columns) return undefined;
    return wolves[row * columns + column];
  }
  return { left, top, columns, cellOf, wolfAt };
}

/**
 * Draws every wolf's cell with its fitness, labels the rows and columns, and outlines `chosen`.
 * @type {(tools: Surface, map: MapLayout, wolves: Wolf[], chosen: Wolf | null) => void}
 */
function drawFitnessMap(tools, { left, top, columns, cellOf }, wolves, chosen) {
  const { em, box, outline, write, faded } = tools;
  // A cell's shade follows the rank of its fitness. A few wolves are so much worse than the rest
  // that a linear scale would give all the others the same shade.
  const distinctFitnesses = [...new Set(wolves.map((wolf) => wolf.fitness ?? 0))];
  distinctFitnesses.sort((one, other) => one - other);
  const labelSize = Math.min(0.85 * em, left / 7.6);

  for (const [index, wolf] of wolves.entries()) {
    const cell = cellOf(wolf);
    const x = cell.left + cell.width / 2;
    const y = cell.top + cell.height / 2;
    const rank = distinctFitnesses.indexOf(wolf.fitness ?? 0);
    box(cell, "dusk");
    faded(0.88 ** rank, () => box(cell, "valley"));
    outline(cell, "night", 2);

    // In a narrow cell the number shrinks and moves right, so that three digits fit beside a
    // leader's disc.
    const fontSize = Math.min(em, 0.4 * cell.height, 0.29 * cell.width);
    const clearOfLeader = cell.left + 2.3 * leaderRadius(cell, em) + 1.1 * fontSize;
    const textX = Math.max(x, clearOfLeader);
    write(`${wolf.fitness}`, textX, cell.top + 0.32 * cell.height, fontSize, "text");

    const labels = wolf.numbers.map(([, value], axis) => `${COORDINATE_NAMES[axis]} = ${value}`);
    const columnLabel = labels[labels.length - 1];
    const rowLabel = labels.slice(0, -1).join(", ");
    if (index < columns) write(columnLabel, x, top / 2, labelSize, "faint");
    if (index % columns === 0) write(rowLabel, 0, y, labelSize, "faint", "left");
  }
  if (chosen?.numbers.length) outline(cellOf(chosen), "title", em / 6);
}

/**
 * Draws the scene's pack on the map, if it has one. As `progress` goes from 0 to 1, each member
 * hops from its cell at the start of the scene to its cell at the end.
 * @type {(tools: Surface, map: MapLayout, story: Story, scene: Scene, progress: number) => void}
 */
function drawPackOnMap(tools, { cellOf }, { packs, wolves }, scene, progress) {
  if (scene.pack === null) return;
  const pack = packs[scene.pack];
  const before = scene.film.length > 0 ? packs[scene.film[0]] : pack;
  const share = easeBetween(progress, 0.05, 0.85);

  /**
   * Returns a member's spot within a cell. Each has its own, so that several can share the cell.
   * @type {(member: number, cell: Area) => number[]}
   */
  function spot(member, { left, top, width, height }) {
    return [left + ((member + 0.5) / pack.wolves.length) * width, top + 0.74 * height];
  }
  for (const [member, wolf] of pack.wolves.entries()) {
    const oldCell = cellOf(wolves[before.wolves[member]]);
    const newCell = cellOf(wolves[wolf]);
    const radius = Math.min(0.55 * tools.em, newCell.width / 7);
    drawHop(tools, spot(member, oldCell), spot(member, newCell), share, radius, `${member + 1}`);
  }

  // The leaders change only when the hops are over.
  const { leaders } = share < 1 ? before : pack;
  for (const [rank, { wolf }] of leaders.entries()) {
    const cell = cellOf(wolves[wolf]);
    const radius = leaderRadius(cell, tools.em);
    drawLeader(tools, [cell.left + 1.2 * radius, cell.top + 0.3 * cell.height], rank, radius);
  }
}

/**
 * Draws a disc with a label that has flown `share` of the way along an arc, and its trail.
 * @type {(tools: Surface, from: number[], to: number[], share: number, radius: number, label: string) => void}
 */
function drawHop({ em, line, disc, write }, from, to, share, radius, label) {
  const PIECES = 20;
  const peak = Math.min(2.5 * em, distance(from, to) / 3);
  /**
   * Returns the point at `t`, from 0 to 1, on a parabola that rises by `peak`.
   * @type {(t: number) => [number, number]}
   */
  function onArc(t) {
    const [x, y] = lerpPoint(from, to, t);
    return [x, y - 4 * peak * t * (1 - t)];
  }
  const trail = Array.from({ length: PIECES + 1 }, (_, piece) => onArc((share * piece) / PIECES));
  line(trail, "ring", em / 8);
  disc(...onArc(0), em / 6, "ring");
  disc(...onArc(share), radius, "text", "night", 1.5);
  write(label, ...onArc(share), 1.4 * radius, "night");
}
