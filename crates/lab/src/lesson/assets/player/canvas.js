// Helpers that all the lesson's scripts share: finding elements, interpolating for animations, and
// drawing on a canvas in the theme's colours.
// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these

/**
 * The names of the three best wolves (guesses), by rank. Each name is also a colour of the theme.
 */
const LEADERS = ["alpha", "beta", "delta"];
const LEADER_LETTERS = "αβδ";

/**
 * Returns the first element that matches, which must exist. The loose return type saves the callers
 * a cast.
 * @param {ParentNode} parent
 * @param {string} selector
 */
function findElement(parent, selector) {
  return /** @type {HTMLElement & HTMLCanvasElement & HTMLInputElement} */ (
    parent.querySelector(selector)
  );
}

/** @param {ParentNode} parent @param {string} selector */
const findElements = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/**
 * Sets the text of several elements.
 * @param {ParentNode} parent
 * @param {Record<string, string>} texts the new text for each selector
 */
function setTexts(parent, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    const element = findElement(parent, selector);
    // Setting the same text again would make a screen reader repeat it.
    if (element.textContent !== text) element.textContent = text;
  }
}

/**
 * Shows the elements whose `data-for` attribute lists `kind`, and hides those that list only
 * others.
 * @param {ParentNode} parent
 * @param {string} kind
 */
function showOnly(parent, kind) {
  for (const element of findElements(parent, "[data-for]")) {
    element.hidden = !element.dataset.for?.split(" ").includes(kind);
  }
}

/** @type {(text: string) => string} */
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {(value: number, low: number, high: number) => number} */
const clampBetween = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(one: number[], other: number[]) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/**
 * Interpolates linearly: returns `from` for a share of 0, and `to` for a share of 1.
 * @type {(from: number, to: number, share: number) => number}
 */
const lerp = (from, to, share) => from + (to - from) * share;

/** @type {(from: number[], to: number[], share: number) => [number, number]} */
const lerpPoint = (from, to, share) => [lerp(from[0], to[0], share), lerp(from[1], to[1], share)];

/**
 * Times one part of an animation. Returns 0 until `progress` reaches `start`, and 1 from `end` on.
 * In between, the result rises smoothly.
 * @type {(progress: number, start: number, end: number) => number}
 */
function easeBetween(progress, start, end) {
  const share = clampBetween((progress - start) / (end - start), 0, 1);
  return (1 - Math.cos(Math.PI * share)) / 2;
}

/**
 * Formats a number with a typographic minus sign, and with two decimals unless it is whole.
 * @param {number} value
 */
const formatNumber = (value) =>
  (Number.isInteger(value) ? `${value}` : value.toFixed(2)).replace("-", "−");

/**
 * Clears a canvas, matches its resolution to its size on the screen, and returns tools for drawing
 * on it.
 *
 * The tools take lengths in CSS pixels. `em` is the font size, by which drawings scale with the
 * window. A colour is the name of a CSS variable in player.css, or else any CSS colour. An empty
 * colour means that the fill or the edge is not drawn.
 * @param {HTMLCanvasElement} canvas
 */
function surface(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  const style = getComputedStyle(canvas);
  /** @type {Map<string, string>} */
  const colourCache = new Map();

  /**
   * Returns the theme's colour of this name, or `name` itself if the theme has none.
   * @param {string} name
   */
  function colour(name) {
    if (!colourCache.has(name)) colourCache.set(name, style.getPropertyValue(`--${name}`) || name);
    return colourCache.get(name) ?? name;
  }

  /**
   * Fills the current path, and draws its edge.
   * @type {(fill: string, edge: string, thickness: number) => void}
   */
  function paint(fill, edge, thickness) {
    if (fill) {
      pen.fillStyle = colour(fill);
      pen.fill();
    }
    if (edge) {
      pen.strokeStyle = colour(edge);
      pen.lineWidth = thickness;
      pen.stroke();
    }
  }

  /**
   * Starts a new path that connects these points.
   * @param {number[][]} points
   */
  function trace(points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
  }

  /** @type {(points: number[][], edge: string, thickness: number) => void} */
  function line(points, edge, thickness) {
    trace(points);
    paint("", edge, thickness);
  }

  /** @type {(x: number, y: number, radius: number, fill: string, edge?: string, thickness?: number) => void} */
  function disc(x, y, radius, fill, edge = "", thickness = 1) {
    pen.beginPath();
    pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    paint(fill, edge, thickness);
  }

  /** @type {(area: Area, fill: string, edge?: string, thickness?: number) => void} */
  function box({ left, top, width, height }, fill, edge = "", thickness = 1) {
    pen.beginPath();
    pen.rect(left, top, width, height);
    paint(fill, edge, thickness);
  }

  return {
    pen,
    width,
    height,
    em: parseFloat(style.fontSize),
    colour,
    line,
    disc,
    box,
    /** @type {(from: number[], to: number[], edge: string, thickness: number) => void} */
    segment: (from, to, edge, thickness) => line([from, to], edge, thickness),
    /** @type {(x: number, y: number, radius: number, edge: string, thickness: number) => void} */
    ring: (x, y, radius, edge, thickness) => disc(x, y, radius, "", edge, thickness),
    /** @type {(area: Area, edge: string, thickness: number) => void} */
    outline: (area, edge, thickness) => box(area, "", edge, thickness),
    /** @type {(text: string, x: number, y: number, size: number, fill: string, align?: CanvasTextAlign) => void} */
    write(text, x, y, size, fill, align = "center") {
      pen.font = `600 ${size}px system-ui, sans-serif`;
      pen.fillStyle = colour(fill);
      pen.textAlign = align;
      pen.fillText(text, x, y);
    },
    /** @type {(from: number[], to: number[], edge: string, thickness: number) => void} */
    arrow(from, to, edge, thickness) {
      const length = distance(from, to);
      if (length < 1) return;
      const headLength = Math.min(length, 2.6 * thickness);
      const [baseX, baseY] = lerpPoint(to, from, headLength / length);
      line([from, [baseX, baseY]], edge, thickness);

      // The head is a triangle. This vector is half its base, at right angles to the shaft.
      const sideX = (to[1] - baseY) / 2;
      const sideY = (baseX - to[0]) / 2;
      trace([[baseX + sideX, baseY + sideY], to, [baseX - sideX, baseY - sideY]]);
      paint(edge, "", 0);
    },
    /**
     * Calls `draw`, and makes its lines dashed.
     * @type {(dashLength: number, draw: () => void) => void}
     */
    dashed(dashLength, draw) {
      pen.setLineDash([dashLength, dashLength * 0.7]);
      draw();
      pen.setLineDash([]);
    },
    /**
     * Calls `draw`, and makes what it draws translucent.
     * @type {(opacity: number, draw: () => void) => void}
     */
    faded(opacity, draw) {
      pen.globalAlpha = opacity;
      draw();
      pen.globalAlpha = 1;
    },
  };
}

/**
 * Returns the square that has its centre at (x, y).
 * @type {(x: number, y: number, side: number) => Area}
 */
const squareAround = (x, y, side) => ({
  left: x - side / 2,
  top: y - side / 2,
  width: side,
  height: side,
});

/**
 * Draws one of the three leaders, as a disc in its colour with its Greek letter.
 * @type {(tools: Surface, point: number[], rank: number, radius: number) => void}
 */
function drawLeader({ disc, write }, [x, y], rank, radius) {
  disc(x, y, radius, LEADERS[rank], "night", 2);
  write(LEADER_LETTERS[rank], x, y, 1.4 * radius, "night");
}
