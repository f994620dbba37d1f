// Draws the first chapter's landscape from above, and a pack's search on it.
//
// A landscape gives a height for each place [x, y], with both coordinates between −REACH and REACH.
// A wolf is one guess at the lowest place, and the three best are the leaders. `moments` has the
// pack at its start and after each epoch, in which every wolf moves once. A `ground` has the
// drawing functions of canvas.js, and converts places to pixels. `em` is the font size in pixels.
// biome-ignore-all lint/correctness/noUnusedVariables: the first chapter uses these

/**
 * Caches the images of landscapes, which are too slow to paint for every animation frame.
 * @type {(key: string, work: () => HTMLCanvasElement) => HTMLCanvasElement}
 */
const cachedBands = createCache();

/**
 * Returns an image of the landscape as bands of equal height. The lowest band has the full
 * `colour`, and each higher one is more transparent.
 * @param {Landscape} landscape
 * @param {string} colour
 */
function paintBands({ height }, colour) {
  const PIXELS = 400;
  const BAND_HEIGHT = 0.6;
  const FADE_PER_BAND = 0.8;
  const coordinate = (/** @type {number} */ pixel) => (((pixel + 0.5) / PIXELS) * 2 - 1) * REACH;

  // First set only the opacity of each pixel, which is the last of its four bytes.
  const image = new ImageData(PIXELS, PIXELS);
  for (let row = 0; row < PIXELS; row++) {
    for (let column = 0; column < PIXELS; column++) {
      const band = Math.floor(height([coordinate(column), -coordinate(row)]) / BAND_HEIGHT);
      image.data[4 * (row * PIXELS + column) + 3] = 255 * FADE_PER_BAND ** band;
    }
  }

  // Then fill in the colour. With "source-in", each pixel keeps its opacity.
  const bands = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
  const pen = /** @type {CanvasRenderingContext2D} */ (bands.getContext("2d"));
  pen.putImageData(image, 0, 0);
  pen.globalCompositeOperation = "source-in";
  pen.fillStyle = colour;
  pen.fillRect(0, 0, PIXELS, PIXELS);
  return bands;
}

/**
 * Draws the landscape as a square in the middle of the canvas, and returns its ground. Whatever is
 * drawn afterwards is clipped to that square.
 * @param {HTMLCanvasElement} canvas
 * @param {Landscape} landscape
 */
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
  const bands = cachedBands(landscape.name + green, () => paintBands(landscape, green));
  pen.rect(left, top, side, side);
  pen.clip();
  pen.fillStyle = colour("dusk");
  pen.fill();
  pen.drawImage(bands, left, top, side, side);
  for (const tick of [-4, -2, 0, 2, 4]) {
    const [x, y] = toScreen([tick, -REACH]);
    write(formatNumber(tick), x, y - 0.7 * em, 0.8 * em, "faint");
  }
  return { ...tools, toScreen, fromScreen };
}

/**
 * Marks the lowest point with a ✕. Call this last, because the pack gathers there and would hide
 * it.
 * @type {(ground: Ground, landscape: Landscape) => void}
 */
function drawLowestPoint({ em, segment, toScreen }, { lowest }) {
  const [x, y] = toScreen(lowest);
  const arm = 0.62 * em;
  /** @type {(colour: string, thickness: number) => void} */
  function cross(colour, thickness) {
    segment([x - arm, y - arm], [x + arm, y + arm], colour, thickness);
    segment([x - arm, y + arm], [x + arm, y - arm], colour, thickness);
  }
  // A thicker cross in the background colour gives the mark an outline.
  cross("night", em / 2.8);
  cross("text", em / 7);
}

/**
 * Draws the leaders as discs with their letters. If any two would overlap, the discs are moved into
 * a row nearby, each with a line to its true place.
 * @type {(ground: Ground, leaders: Place[], size?: number) => void}
 */
function drawLeaders(ground, leaders, size = 1) {
  const { em, segment, toScreen } = ground;
  const points = leaders.map(toScreen);
  const isCrowded = points.some((point, rank) =>
    points.slice(0, rank).some((other) => distance(point, other) < 1.4 * em),
  );
  // The best leader is drawn last, so that it is on top.
  for (let rank = points.length - 1; rank >= 0; rank--) {
    const [x, y] = points[rank];
    let disc = [x, y];
    if (isCrowded) {
      const hasRoomAbove = y > 4 * em;
      disc = [x + 2.4 * em * (rank - 1), hasRoomAbove ? y - 2.6 * em : y + 2.6 * em];
    }
    segment([x, y], disc, LEADERS[rank], em / 10);
    drawLeader(ground, disc, rank, 0.7 * em * size);
  }
}

/** @type {(ground: Ground, wolves: Place[], size?: number) => void} */
function drawWolves({ em, disc, toScreen }, wolves, size = 1) {
  for (const wolf of wolves) disc(...toScreen(wolf), 0.36 * em * size, "text", "night", 2);
}

/**
 * Draws the pack at `time`, which is counted in epochs and may lie between two. Each wolf leaves a
 * trail, whose older parts fade.
 * @type {(ground: Ground, moments: Moment[], time: number) => void}
 */
function drawSearch(ground, moments, time) {
  const { em, line, faded, toScreen } = ground;
  let wolves = moments[0].wolves;
  for (let epoch = 1; epoch <= Math.ceil(time); epoch++) {
    const starts = wolves;
    const share = easeBetween(time, epoch - 1, epoch);
    wolves = moments[epoch].wolves.map((to, index) => lerpPoint(starts[index], to, share));
    const age = Math.max(0, time - epoch);
    const opacity = Math.max(0.2, 0.7 ** age);
    faded(opacity, () => {
      for (const [index, start] of starts.entries()) {
        line([start, wolves[index]].map(toScreen), "text", em / 14);
      }
    });
  }
  drawWolves(ground, wolves);
  drawLeaders(ground, moments[Math.floor(time)].leaders);
}

/**
 * Draws a chart of the best height in each epoch, up to `time`, which may lie between two epochs.
 * @type {(canvas: HTMLCanvasElement, landscape: Landscape, moments: Moment[], time: number) => void}
 */
function drawHeights(canvas, landscape, moments, time) {
  const { width, height, em, line, disc, write } = surface(canvas);
  const best = moments.map(({ leaders }) => landscape.height(leaders[0]));
  const highest = Math.ceil(2 * best[0]);
  const left = 2 * em;
  const right = width - em;
  const top = 1.6 * em;
  const bottom = height - 1.5 * em;
  /** @type {(epoch: number, value: number) => [number, number]} */
  const point = (epoch, value) => [
    lerp(left, right, epoch / EPOCHS),
    lerp(bottom, top, value / highest),
  ];

  write("The best height so far", left, 0.7 * em, 0.85 * em, "alpha", "left");
  for (const value of [0, highest]) {
    line([point(0, value), point(EPOCHS, value)], "edge", 1);
    const [, y] = point(0, value);
    write(`${value}`, left - 0.6 * em, y, 0.8 * em, "faint", "right");
  }
  for (let epoch = 0; epoch <= EPOCHS; epoch += 2) {
    const [x] = point(epoch, 0);
    write(epoch === 0 ? "epoch 0" : `${epoch}`, x, bottom + 0.9 * em, 0.8 * em, "faint");
  }
  const past = best.slice(0, Math.floor(time) + 1).map((value, epoch) => point(epoch, value));
  const now = point(time, lerp(best[Math.floor(time)], best[Math.ceil(time)], time % 1));
  line([...past, now], "alpha", em / 5);
  disc(...now, 0.3 * em, "alpha");
}
