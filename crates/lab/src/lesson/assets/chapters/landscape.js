// Draws the first chapter's landscape, and a pack's hunt on it.
// biome-ignore-all lint/correctness/noUnusedVariables: the first chapter uses these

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
  return { ...tools, toScreen, fromScreen };
}

/** Marks the lowest point. It is drawn last, since the pack gathers there. @type {(ground: Ground, landscape: Landscape) => void} */
function drawLowestPoint({ em, line, toScreen }, { lowest }) {
  const [x, y] = toScreen(lowest);
  const arm = 0.62 * em;
  for (const [edge, thickness] of Object.entries({ night: em / 2.8, text: em / 7 })) {
    line(
      [
        [x - arm, y - arm],
        [x + arm, y + arm],
      ],
      edge,
      thickness,
    );
    line(
      [
        [x - arm, y + arm],
        [x + arm, y - arm],
      ],
      edge,
      thickness,
    );
  }
}

/** @type {(ground: Ground, leaders: Place[], size?: number) => void} */
function drawLeaders(ground, leaders, size = 1) {
  const { em, line, toScreen } = ground;
  const points = leaders.map(toScreen);
  // Leaders that would hide one another get their letters beside them.
  const isCrowded = points.some((one, rank) =>
    points.slice(0, rank).some((other) => distance(one, other) < 1.4 * em),
  );
  for (const [rank, [x, y]] of [...points.entries()].reverse()) {
    const above = y > 4 * em ? -2.6 : 2.6;
    const label = isCrowded ? [x + 2.4 * em * (rank - 1), y + above * em] : [x, y];
    line([[x, y], label], LEADERS[rank], em / 10);
    drawLeader(ground, label, rank, 0.7 * em * size);
  }
}

/** @type {(ground: Ground, wolves: Place[], size?: number) => void} */
function drawWolves({ em, disc, toScreen }, wolves, size = 1) {
  for (const wolf of wolves) disc(...toScreen(wolf), 0.36 * em * size, "text", "night", 2);
}

/**
 * The pack at a time between two epochs. Each wolf leaves a trail, which fades with its age.
 * @type {(ground: Ground, moments: Moment[], time: number) => void}
 */
function drawHunt(ground, moments, time) {
  const { em, line, faded, toScreen } = ground;
  let wolves = moments[0].wolves;
  for (let epoch = 1; epoch <= Math.ceil(time); epoch++) {
    const starts = wolves;
    const share = stretch(time, epoch - 1, epoch);
    wolves = moments[epoch].wolves.map((to, index) => between(starts[index], to, share));
    faded(Math.max(0.2, 0.7 ** Math.max(0, time - epoch)), () => {
      for (const [index, start] of starts.entries()) {
        line([start, wolves[index]].map(toScreen), "text", em / 14);
      }
    });
  }
  drawWolves(ground, wolves);
  drawLeaders(ground, moments[Math.floor(time)].leaders);
}

/**
 * A curve of the best height so far.
 * @type {(canvas: HTMLCanvasElement, landscape: Landscape, moments: Moment[], time: number) => void}
 */
function drawHeights(canvas, landscape, moments, time) {
  const { width, height, em, line, disc, write } = surface(canvas);
  const best = moments.map(({ leaders }) => landscape.height(leaders[0]));
  const highest = Math.ceil(2 * best[0]);
  const [left, right, top, bottom] = [2 * em, width - em, 1.6 * em, height - 1.5 * em];
  /** @type {(epoch: number, value: number) => [number, number]} */
  const point = (epoch, value) => [
    mix(left, right, epoch / EPOCHS),
    mix(bottom, top, value / highest),
  ];

  write("The best height so far", left, 0.7 * em, 0.85 * em, "alpha", "left");
  for (const value of [0, highest]) {
    line([point(0, value), point(EPOCHS, value)], "edge", 1);
    write(`${value}`, left - 0.6 * em, point(0, value)[1], 0.8 * em, "faint", "right");
  }
  for (let epoch = 0; epoch <= EPOCHS; epoch += 2) {
    write(epoch ? `${epoch}` : "epoch 0", point(epoch, 0)[0], bottom + 0.9 * em, 0.8 * em, "faint");
  }
  const past = best.slice(0, Math.floor(time) + 1).map((value, epoch) => point(epoch, value));
  const now = point(time, mix(best[Math.floor(time)], best[Math.ceil(time)], time % 1));
  line([...past, now], "alpha", em / 5);
  disc(...now, 0.3 * em, "alpha");
}
