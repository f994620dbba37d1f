// The gauge of `a`, the pack's distances from the alpha, the curve of fitness, and arrows.
// biome-ignore-all lint/correctness/noUnusedVariables: lane.js and player.js call these

const LANE_COLOURS = [COLOURS.leaders[0], "#ff8fd8"];

/** A dial from 2 on the left to 0 on the right. @param {HTMLCanvasElement} canvas @param {number} a */
function drawGauge(canvas, a) {
  const { pen, width, height, em, line, disc, write } = surface(canvas);
  const radius = Math.max(1, Math.min(width / 2 - 0.6 * em, height - 2.8 * em));
  const [x, y] = [width / 2, (height + radius) / 2 - 0.8 * em];
  for (const [half, colour] of [COLOURS.fresh, COLOURS.leaders[0]].entries()) {
    pen.beginPath();
    pen.arc(x, y, radius, Math.PI * (1 + half / 2), Math.PI * (1.5 + half / 2));
    Object.assign(pen, { strokeStyle: colour, lineWidth: 0.7 * em }).stroke();
  }
  const angle = Math.PI * (2 - a / 2);
  const tip = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  line([[x, y], tip], COLOURS.text, em / 5);
  disc(x, y, em / 3, COLOURS.text);
  write("2", x - radius, y + 0.7 * em, 0.75 * em, COLOURS.faint);
  write("0", x + radius, y + 0.7 * em, 0.75 * em, COLOURS.faint);
  const [verb, colour] = a > 1 ? ["explores", COLOURS.fresh] : ["closes in", COLOURS.leaders[0]];
  write(verb, x, y + 1.65 * em, 0.85 * em, colour);
}

/** The number of cells on which just one of two wolves has a lamp. @param {Wolf} one @param {Wolf} other */
function distance(one, other) {
  const lamps = new Set(one.lamps.map(String));
  const shared = other.lamps.filter((pos) => lamps.has(`${pos}`)).length;
  return one.lamps.length + other.lamps.length - 2 * shared;
}

/** The alpha in the middle, and the others as far out as they differ from it. */
function drawDistances(
  /** @type {HTMLCanvasElement} */ canvas,
  /** @type {Pack} */ { leaders, wolves },
  /** @type {number} */ farthest,
) {
  const { width, height, em, disc, write, line } = surface(canvas);
  const [x, y, reach] = [width / 2, height / 2, Math.min(width, height) / 2 - 0.7 * em];
  for (const share of [1, 2 / 3, 1 / 3]) disc(x, y, reach * share, "", COLOURS.line, 1.5);
  /** @type {(wolf: Wolf, turn: number) => [number, number]} */
  const place = (wolf, turn) => {
    const far = (reach * distance(leaders[0], wolf)) / farthest;
    return [x + far * Math.sin(2 * Math.PI * turn), y - far * Math.cos(2 * Math.PI * turn)];
  };
  const places = wolves.map((wolf, index) => place(wolf, index / wolves.length));
  line([...places, places[0]], COLOURS.faint, 1);
  for (const [index, at] of places.entries()) {
    disc(...at, 0.5 * em, COLOURS.text);
    write(`${index + 1}`, ...at, 0.7 * em, "#000");
  }
  for (const [rank, leader] of [...leaders.entries()].reverse()) {
    const at = place(leader, rank * 0.375 - 0.0625);
    disc(...at, 0.6 * em, COLOURS.leaders[rank]);
    write(leaders[0].name === "alpha" ? "αβδ"[rank] : "", ...at, 0.9 * em, "#000");
  }
}

/** Each stage has a band with its own scale. @param {HTMLCanvasElement} canvas @param {Lane[]} lanes @param {number} now */
function drawCurves(canvas, lanes, now) {
  const { width, height, em, line, disc, write } = surface(canvas);
  /** `thesis` has a fitness of its own. @type {(lane: Lane, point: Point) => string} */
  const bandOf = ({ settings }, { stage }) =>
    `${lanes.length > 1 && settings.solver === "thesis" ? "thesis, " : ""}stage ${["one", "two"][stage]}`;
  /** @type {Map<string, number>} */
  const tops = new Map();
  for (const lane of lanes) {
    for (const point of lane.curve) {
      const band = bandOf(lane, point);
      tops.set(band, Math.max(tops.get(band) ?? 1, Math.ceil(point.fitness)));
    }
  }
  const bands = [...tops.keys()].sort();
  const ends = lanes.map(({ curve }) => curve.at(-1)?.evaluations ?? 0).filter(Boolean);
  const end = Math.max(2, ...ends);
  const scale = end > 30 * Math.min(...ends) ? Math.log1p : (/** @type {number} */ it) => it;
  const margin = (0.8 + 0.45 * Math.max(...bands.map((band) => band.length))) * em;
  const [left, right, floor] = [2.8 * em, width - margin, height - 1.1 * em];
  const x = (/** @type {number} */ at) => left + ((right - left) * scale(at)) / scale(end);
  // Stage one, which sorts first, has twice the room.
  const edge = (/** @type {number} */ band) => (band && floor * (band + 1)) / (bands.length + 1);
  const y = (/** @type {string} */ band, /** @type {number} */ fitness) => {
    const index = bands.indexOf(band);
    const [high, low] = [edge(index) + 0.5 * em, edge(index + 1) - 0.45 * em];
    return low - ((low - high) * fitness) / (tops.get(band) ?? 1);
  };
  for (const [band, top] of tops) {
    for (const fitness of [0, top]) {
      const rule = [left, right].map((at) => [at, y(band, fitness)]);
      line(rule, fitness ? COLOURS.line : COLOURS.dark, 1);
      write(`${fitness}`, left - 0.4 * em, y(band, fitness), 0.75 * em, COLOURS.faint, "right");
    }
    write(band, right + 0.5 * em, y(band, top / 2), 0.75 * em, COLOURS.faint, "left");
  }
  if (!bands.length) return;
  const axis = `evaluations${scale === Math.log1p ? " (log scale)" : ""}: ${now} of ${end}`;
  write(axis, (left + right) / 2, height - 0.6 * em, 0.8 * em, COLOURS.faint);

  for (const [index, lane] of lanes.entries()) {
    const colour = LANE_COLOURS[index];
    /** The last point of each population. @type {Map<number, number[]>} */
    const last = new Map();
    const points = lane.curve.filter((point) => point.evaluations <= now);
    for (const point of points) {
      const dot = lanes.length > 1 ? `${colour}70` : COLOURS.faint;
      disc(x(point.evaluations), y(bandOf(lane, point), point.fitness), em / 8, dot);
    }
    for (const point of points) {
      const to = [x(point.evaluations), y(bandOf(lane, point), point.best)];
      const from = last.get(point.population) ?? [to[0] - 2, to[1]];
      line([from, [to[0], from[1]], to], colour, em / 5);
      last.set(point.population, to);
    }
  }
}

/** @param {HTMLCanvasElement} canvas @param {Arrow[]} arrows */
function drawArrows(canvas, arrows) {
  const { pen, em, line, disc } = surface(canvas);
  const box = canvas.getBoundingClientRect();
  pen.translate(-box.left, -box.top);
  for (const { from, to, colour } of arrows) {
    const angle = Math.atan2(from[1] - to[1], from[0] - to[0]);
    const back = (/** @type {number[]} */ [x, y], /** @type {number} */ far, turn = 0) => [
      x + far * em * Math.cos(angle + turn),
      y + far * em * Math.sin(angle + turn),
    ];
    const tip = back(to, 1.2);
    const shape = [from, tip, back(tip, 1, 0.45), tip, back(tip, 1, -0.45)];
    line(shape, COLOURS.wall, em / 2.2);
    line(shape, colour, em / 4);
    disc(from[0], from[1], em / 4, colour);
  }
}
