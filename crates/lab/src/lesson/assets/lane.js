// A chapter that tells one solver's story: the large board, the caption and the pack.

const INSTRUMENTS = ["none", "pack", "leaders", "gauge", "curve"];

/** @param {Lane} lane */
function describeSettings({ settings, uses_step, size: [population, epochs] }) {
  const { solver, step, seed, preprocess, repair } = settings;
  if (!population) return solver;
  const name = uses_step ? `${solver}, ${step} step` : solver;
  const lacks = [preprocess ? [] : "no preprocessing", repair ? [] : "no repair"].flat();
  return [name, `population ${population}`, `${epochs} epochs`, `seed ${seed}`, ...lacks].join(
    " · ",
  );
}

/** What stands on the large board in a scene, or would with this wolf. @type {(lane: Lane, index: number, wolf?: Wolf | null) => Picture} */
function scenePicture(lane, index, wolf = lane.scenes[index].wolf) {
  const past = lane.scenes.slice(0, index + 1);
  const pack = lane.packs[lane.scenes[index].pack ?? -1];
  const crosses = past.flatMap((scene) => scene.crosses);
  if (!wolf || !pack) return { lamps: past.flatMap((scene) => scene.lamps), crosses };
  const forced = past.flatMap((scene) => (scene.phase === "preprocessing" ? scene.lamps : []));
  const isScored = wolf.fitness !== null;
  return {
    ...wolf,
    lamps: [...forced, ...lane.settled.slice(0, pack.settled), ...(isScored ? wolf.lamps : [])],
    proposed: isScored ? [] : wolf.lamps,
    region: lane.regions[pack.region],
    crosses,
  };
}

/** @param {string} name @param {Talk} talk @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js and stage.js call it
function storyChapter(name, talk) {
  return { name, section: ".lane", frames: (element, seek) => storyFrames(element, talk, seek) };
}

/** @param {HTMLElement} element @param {Talk} talk @param {(frame: number) => void} seek @returns {Frame[]} */
function storyFrames(element, { rows, title, note, lanes: [lane] }, seek) {
  const say = (/** @type {string} */ selector, /** @type {string} */ text) => {
    part(element, selector).textContent = text;
  };
  say(".settings b", describeSettings(lane));
  say(".settings span", note);
  const template = part(element, ".tile");
  template.remove();
  /** @type {(row: string, length: number) => HTMLElement[]} */
  const makeTiles = (row, length) => {
    const tiles = Array.from(
      { length },
      () => /** @type {HTMLElement} */ (template.cloneNode(true)),
    );
    part(element, row).prepend(...tiles);
    return tiles;
  };
  const leaderTiles = makeTiles(".leaders", 3);
  const wolfTiles = makeTiles(
    ".wolves",
    Math.max(0, ...lane.packs.map((pack) => pack.wolves.length)),
  );
  element.classList.toggle("crowded", wolfTiles.length > 5);

  /** @type {(index: number, wolf: Wolf | null, extras: Partial<Picture>) => void} */
  function drawLarge(index, wolf, extras) {
    const numbers = wolf?.numbers.length && wolf.numbers.length <= 12 ? wolf.numbers : [];
    say(".large figcaption", wolf ? `The lamps of ${wolf.name}` : title);
    const letters = numbers.map((_, place) => COORDINATE_NAMES[place]);
    const values = numbers.map(([, value]) => `${value}`);
    fillTable(
      part(element, ".numbers"),
      numbers.length
        ? [
            ["", ...letters],
            [`${wolf?.name}`, ...values],
          ]
        : [],
    );
    drawBoard(part(element, ".large canvas"), rows, {
      ...scenePicture(lane, index, wolf),
      ...extras,
    });
  }

  /** @param {number} index @param {Wolf} wolf */
  function tell(index, wolf) {
    const move = lane.scenes.findIndex((scene) => scene.tells === wolf.evaluation);
    if (move >= 0) return seek(move);
    seek(index);
    const isStart = lane.packs.some(
      (pack) => !pack.epoch && pack.wolves.some((other) => other.evaluation === wolf.evaluation),
    );
    say("h2", `This is ${wolf.name}`);
    say(
      ".say",
      `Its fitness is ${wolf.fitness}. ${isStart ? "It is a random start, and has not moved." : "The move that made it is not among those kept."}`,
    );
    say(".note", "");
    drawLarge(index, wolf, {});
  }

  /** @type {(tile: HTMLElement, index: number, wolf: Wolf | undefined, isCurrent: boolean) => void} */
  function drawTile(tile, index, wolf, isCurrent) {
    tile.style.visibility = wolf ? "" : "hidden";
    if (!wolf) return;
    const greek = { alpha: "α ", beta: "β ", delta: "δ " }[wolf.name] ?? "";
    part(tile, "b").textContent = greek + wolf.name;
    part(tile, "output").textContent = `${wolf.fitness}${wolf.age ? ` +${wolf.age}` : ""}`;
    part(tile, "small").textContent =
      wolf.numbers.length > 8 ? "" : wolf.numbers.map(([, value]) => value).join(" ");
    tile.classList.toggle("current", isCurrent);
    tile.onclick = () => tell(index, wolf);
    const rings = isCurrent ? lane.scenes[index].rings : [];
    drawBoard(part(tile, "canvas"), rows, {
      ...scenePicture(lane, index, wolf),
      rings,
      crop: true,
    });
  }

  /** @param {Scene} scene @param {number} index */
  function draw(scene, index) {
    const { wolf, rings, circles, follows, pulls } = scene;
    const pack = lane.packs[scene.pack ?? -1];
    const level = INSTRUMENTS.indexOf(scene.instruments);
    const shown = {
      ".rules": scene.phase === "preprocessing",
      ".wolves": level >= 1,
      ".leaders": level >= 2,
      ".gauge": level >= 3 && pack?.a !== null,
      ".curve": level >= 4 && !pulls,
      ".table": scene.table.length > 0,
      ".pulls": pulls !== null,
    };
    for (const [selector, isShown] of Object.entries(shown)) {
      part(element, selector).classList.toggle("unseen", !isShown);
    }
    say("h2", scene.title);
    say(".say", scene.say);
    say(".note", scene.note);
    say(".status", level ? pack.status + (pack.size > 8 ? ` · 8 of ${pack.size} shown` : "") : "");
    fillTable(part(element, ".table"), scene.table);
    fillTable(part(element, ".pulls"), pulls ? pullRows(pulls) : []);
    for (const [rule, item] of element.querySelectorAll("li").entries()) {
      item.classList.toggle("current", rule === scene.rule);
    }
    drawLarge(index, wolf, { rings, circles });
    if (!level) return;

    say(".gauge b", `a = ${pack.a?.toFixed(2)}`);
    part(element, ".gauge meter").value = `${pack.a ?? 0}`;
    for (const [rank, tile] of leaderTiles.entries())
      drawTile(tile, index, pack.leaders[rank], follows.includes(rank));
    const mover = lane.scenes.find(
      (other) =>
        other.tells && other.tells === scene.tells && other.wolf?.evaluation === scene.tells,
    );
    for (const [member, tile] of wolfTiles.entries()) {
      drawTile(tile, index, pack.wolves[member], pack.wolves[member]?.name === mover?.wolf?.name);
    }
    drawCurve(part(element, ".curve canvas"), lane.curve, scene.evaluations);
  }

  return lane.scenes.map((scene, index) => ({ ...scene, draw: () => draw(scene, index) }));
}
