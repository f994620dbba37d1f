// The published step for one coordinate: drawn on a number line, and worked out in a table.
// biome-ignore-all lint/correctness/noUnusedVariables: the chapters use these

/** The parts of the formula, in the order in which they are worked out. @type {FormulaPart[]} */
const FORMULA_PARTS = ["ghost", "gap", "scale", "mean"];

/**
 * How much of each part is drawn, when the parts from `first` to `last` appear one after another.
 * @type {(first: FormulaPart, last: FormulaPart, progress: number) => Shares}
 */
function formulaShares(first, last, progress) {
  const start = FORMULA_PARTS.indexOf(first);
  const length = FORMULA_PARTS.indexOf(last) - start + 1;
  const [ghost, gap, scale, mean] = FORMULA_PARTS.map((_, index) =>
    stretch(progress * length, index - start, index - start + 1),
  );
  return { ghost, gap, scale, mean };
}

/**
 * Draws a line for each leader, all on one scale that reaches at least from `least[0]` to `least[1]`.
 * @type {(canvas: HTMLCanvasElement, step: Step, shares: Shares, least: number[]) => void}
 */
function drawPullLines(canvas, { from, each, mean }, shares, least) {
  const tools = surface(canvas);
  const { width, height, em, line, disc, write, dashed, faded } = tools;
  const ghosts = each.map((pull) => pull.big_c * pull.leader);
  const targets = shares.scale ? each.map((pull) => pull.target) : [];
  const values = [...least, from, ...each.map((pull) => pull.leader), ...ghosts, ...targets];
  const [low, high] = [Math.floor(Math.min(...values)), Math.ceil(Math.max(...values))];
  const across = (/** @type {number} */ value) =>
    mix(1.6 * em, width - 1.6 * em, (value - low) / (high - low));
  const axis = height - 1.4 * em;
  const band = Math.min(9 * em, (axis - 1.2 * em) / each.length);
  const top = axis - band * each.length;

  line(
    [
      [0, axis],
      [width, axis],
    ],
    "edge",
    1,
  );
  const stride = Math.ceil(((high - low) * 2.2 * em) / width);
  for (let tick = Math.ceil(low / stride) * stride; tick <= high; tick += stride) {
    line(
      [
        [across(tick), top],
        [across(tick), axis + 0.25 * em],
      ],
      "grid",
      1,
    );
    write(decimal(tick), across(tick), axis + 0.85 * em, 0.8 * em, "faint");
  }
  dashed(em / 4, () =>
    line(
      [
        [across(from), top],
        [across(from), axis],
      ],
      "text",
      em / 12,
    ),
  );
  write("x", across(from), top - 0.6 * em, em, "text");
  disc(across(from), axis, 0.36 * em, "text", "night", 2);

  for (const [rank, pull] of each.entries()) {
    const middle = top + (rank + 0.5) * band;
    drawOnePull(tools, { across, middle, band }, from, pull, rank, shares);
  }
  faded(shares.mean, () => {
    line(
      [
        [across(mean), top],
        [across(mean), axis],
      ],
      "text",
      em / 8,
    );
    disc(across(mean), axis, 0.45 * em, "night", "text", em / 5);
    // The two names would overlap if the mean is near x.
    const aside =
      Math.abs(across(mean) - across(from)) < 2.2 * em ? Math.sign(mean - from || 1) : 0;
    write("mean", across(mean) + aside * 2 * em, top - 0.6 * em, 0.9 * em, "text");
  });
}

/** @type {(tools: Surface, row: PullRow, from: number, pull: Step["each"][0], rank: number, shares: Shares) => void} */
function drawOnePull(tools, { across, middle, band }, from, pull, rank, shares) {
  const { em, line, disc, write, arrow, dashed, faded } = tools;
  const radius = Math.min(0.75 * em, band / 4.5);
  const thickness = 0.6 * radius;
  const hasNames = band > 6 * em;
  const [upper, lower] = [middle - 1.2 * radius, middle + 1.2 * radius];
  const [wolf, leader] = [across(from), across(pull.leader)];
  const ghost = mix(leader, across(pull.big_c * pull.leader), shares.ghost);
  const target = mix(leader, across(pull.target), shares.scale);
  /** @type {(text: string, x: number, y: number, fill: string, share: number) => void} */
  const name = (text, x, y, fill, share) =>
    faded(hasNames ? share : 0, () => write(text, x, y, 0.9 * em, fill));

  // The ghost and the gap stand above, and the leader and its pull below.
  line(
    [
      [wolf, upper],
      [mix(wolf, ghost, shares.gap), upper],
    ],
    "gap",
    thickness,
  );
  dashed(em / 5, () => {
    line(
      [
        [leader, lower],
        [ghost, upper],
      ],
      "ghost",
      em / 12,
    );
    disc(ghost, upper, radius, "night", "ghost", em / 7);
  });
  write(LEADER_LETTERS[rank], ghost, upper, 1.3 * radius, "ghost");
  drawLeader(tools, [leader, lower], rank, radius);
  arrow(
    [leader + Math.sign(target - leader) * Math.min(radius, Math.abs(target - leader)), lower],
    [target, lower],
    "scale",
    thickness,
  );
  faded(shares.scale, () => disc(target, lower, 0.45 * radius, "night", LEADERS[rank], em / 7));

  name("C·L", ghost + 2 * em, upper, "ghost", shares.ghost);
  name("|C·L − x|", (wolf + ghost) / 2, upper - 1.3 * em, "gap", shares.gap);
  name("L", leader, lower + 1.4 * em, LEADERS[rank], 1);
  name(
    "pull",
    target,
    lower + (Math.abs(target - leader) < 1.6 * em ? 2.4 : 1.4) * em,
    "scale",
    shares.scale,
  );
}

/** Works the step out, as far as its `last` part. @type {(table: HTMLElement, step: Step, last: FormulaPart) => void} */
function fillPullTable(table, { from, each, mean }, last) {
  const rows = [[`x = ${decimal(from)}`, "L", "C", "C·L", "|C·L − x|", "A", "pull"]];
  for (const [rank, { leader, big_a, big_c, target }] of each.entries()) {
    const ghost = big_c * leader;
    const values = [leader, big_c, ghost, Math.abs(ghost - from), big_a, target];
    rows.push([LEADERS[rank], ...values.map(decimal)]);
  }
  if (last === "mean") rows.push(["mean", "", "", "", "", "", decimal(mean)]);
  const columns = { ghost: 4, gap: 5, scale: 7, mean: 7 }[last];
  fillTable(
    table,
    rows.map((cells) => cells.map((cell, column) => (column < columns ? cell : ""))),
  );
}
