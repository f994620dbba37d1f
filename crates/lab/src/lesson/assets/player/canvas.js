// What every drawing needs: parts of the page, a canvas in the theme's colours, and motion.
// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these

const LEADERS = ["alpha", "beta", "delta"];
const LEADER_LETTERS = "αβδ";

/** @param {ParentNode} parent @param {string} selector */
function part(parent, selector) {
  return /** @type {HTMLElement & HTMLCanvasElement & HTMLInputElement} */ (
    parent.querySelector(selector)
  );
}

/** @param {ParentNode} parent @param {string} selector */
const parts = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** Sets the text of some parts. @param {ParentNode} parent @param {Record<string, string>} texts */
function setTexts(parent, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    // A screen reader repeats what is set again.
    if (part(parent, selector).textContent !== text) part(parent, selector).textContent = text;
  }
}

/** Shows the parts whose `data-for` lists this kind, and hides the others. @param {ParentNode} parent @param {string} kind */
function showOnly(parent, kind) {
  for (const element of parts(parent, "[data-for]")) {
    element.hidden = !element.dataset.for?.split(" ").includes(kind);
  }
}

/** @type {(one: number[], other: number[]) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** The number that lies a share of the way between two. @type {(from: number, to: number, share: number) => number} */
const mix = (from, to, share) => from + (to - from) * share;

/** @type {(from: number[], to: number[], share: number) => [number, number]} */
const between = (from, to, share) => [mix(from[0], to[0], share), mix(from[1], to[1], share)];

/**
 * How far one stretch of a motion has come, from 0 to 1, with a gentle start and end.
 * @param {number} progress of the whole motion @param {number} start @param {number} end
 */
function stretch(progress, start, end) {
  const share = Math.max(0, Math.min(1, (progress - start) / (end - start)));
  return (1 - Math.cos(Math.PI * share)) / 2;
}

/** A number with a real minus sign, and with two decimals unless it is whole. @param {number} value */
const decimal = (value) =>
  (Number.isInteger(value) ? `${value}` : value.toFixed(2)).replace("-", "−");

/** Clears a canvas, and fits its pixels to its box. @param {HTMLCanvasElement} canvas */
function surface(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  [canvas.width, canvas.height] = [width, height].map((it) => Math.round(it * devicePixelRatio));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  const style = getComputedStyle(canvas);
  /** @type {Map<string, string>} */
  const known = new Map();

  /** The theme's colour of this name, as player.css sets it. @param {string} name */
  function colour(name) {
    if (!known.has(name)) known.set(name, style.getPropertyValue(`--${name}`) || name);
    return known.get(name) ?? name;
  }

  /** Fills the current path, and draws its edge. @type {(fill: string, edge: string, thickness: number) => void} */
  function paint(fill, edge, thickness) {
    if (fill) Object.assign(pen, { fillStyle: colour(fill) }).fill();
    if (edge) Object.assign(pen, { strokeStyle: colour(edge), lineWidth: thickness }).stroke();
  }

  /** @type {(points: number[][], edge: string, thickness: number) => void} */
  function line(points, edge, thickness) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    paint("", edge, thickness);
  }

  return {
    pen,
    width,
    height,
    colour,
    line,
    em: parseFloat(style.fontSize),
    /** @type {(x: number, y: number, radius: number, fill: string, edge?: string, thickness?: number) => void} */
    disc(x, y, radius, fill, edge = "", thickness = 1) {
      pen.beginPath();
      pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
      paint(fill, edge, thickness);
    },
    /** @type {(area: Area, fill: string, edge?: string, thickness?: number) => void} */
    box({ left, top, width, height }, fill, edge = "", thickness = 1) {
      pen.beginPath();
      pen.rect(left, top, width, height);
      paint(fill, edge, thickness);
    },
    /** @type {(text: string, x: number, y: number, size: number, fill: string, align?: CanvasTextAlign) => void} */
    write(text, x, y, size, fill, align = "center") {
      const font = `600 ${size}px system-ui, sans-serif`;
      Object.assign(pen, { font, fillStyle: colour(fill), textAlign: align }).fillText(text, x, y);
    },
    /** @type {(from: number[], to: number[], edge: string, thickness: number) => void} */
    arrow(from, to, edge, thickness) {
      const length = distance(from, to);
      if (length < 1) return;
      const head = Math.min(length, 2.6 * thickness);
      const [x, y] = between(to, from, head / length);
      const [across, down] = [(to[1] - y) / 2, (x - to[0]) / 2];
      line([from, [x, y]], edge, thickness);
      line([[x + across, y + down], to, [x - across, y - down]], "", 0);
      paint(edge, "", 0);
    },
    /** @type {(dash: number, draw: () => void) => void} */
    dashed(dash, draw) {
      pen.setLineDash([dash, dash * 0.7]);
      draw();
      pen.setLineDash([]);
    },
    /** @type {(opacity: number, draw: () => void) => void} */
    faded(opacity, draw) {
      pen.globalAlpha = opacity;
      draw();
      pen.globalAlpha = 1;
    },
  };
}

/** A leader as a disc with its letter. @type {(tools: Surface, point: number[], rank: number, radius: number) => void} */
function drawLeader({ disc, write }, [x, y], rank, radius) {
  disc(x, y, radius, LEADERS[rank], "night", 2);
  write(LEADER_LETTERS[rank], x, y, 1.4 * radius, "night");
}
