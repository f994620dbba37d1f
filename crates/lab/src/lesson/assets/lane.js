// A chapter that tells one solver's story: the large board, the caption and the pack.

const INSTRUMENTS = ["none", "pack", "leaders", "gauge", "curve"];

/** @param {string} name @param {Talk} talk @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js and stage.js call it
function storyChapter(name, talk) {
  return {
    name,
    section: ".lane",
    frames: (element, change) => storyFrames(element, talk, change),
  };
}

/** What stands on the large board in a scene. @type {(story: Story, index: number, wolf: Wolf | null) => Picture} */
function scenePicture({ scenes, fixed, region }, index, wolf) {
  const past = scenes.slice(0, index + 1);
  const crosses = past.flatMap((scene) => scene.crosses);
  if (wolf) return { ...wolf, lamps: [...fixed, ...wolf.lamps], region, crosses };
  return { lamps: past.flatMap((scene) => scene.lamps), crosses };
}

/** The cells in which only one of two wolves has a lamp. @param {Wolf} one @param {Wolf} other */
function differences(one, other) {
  const only = (/** @type {Wolf} */ { lamps }, /** @type {Wolf} */ lacking) => {
    const others = new Set(lacking.lamps.map(String));
    return lamps.filter((lamp) => !others.has(`${lamp}`));
  };
  return [...only(one, other), ...only(other, one)];
}

/**
 * `adjust` may change a scene to suit the view.
 * @param {HTMLElement} element @param {Talk} talk @param {ChangeView} change
 * @param {(scene: Scene, view: View) => Scene} adjust @returns {Frame[]}
 */
function storyFrames(element, { rows, title, settings, story }, change, adjust = (scene) => scene) {
  /** Gives a row so many tiles. Those that it has stay, and so keep the focus. @type {(row: string, length: number) => HTMLElement[]} */
  function tiles(row, length) {
    const own = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll(`${row} .tile`)]);
    for (const tile of own().slice(Math.max(1, length))) tile.remove();
    while (own().length < length) own()[0].after(own()[0].cloneNode(true));
    return own().slice(0, length);
  }

  /** With `alpha`, it shows where the wolf differs from that. @type {(tile: HTMLElement, wolf: Wolf | undefined, alpha: Wolf | undefined, isCurrent: boolean) => void} */
  function drawTile(tile, wolf, alpha, isCurrent) {
    tile.classList.toggle("unseen", !wolf);
    if (!wolf) return;
    const unlike = alpha && alpha !== wolf ? differences(wolf, alpha) : undefined;
    const numbers = wolf.numbers.length > 8 ? "" : wolf.numbers.map((it) => it[1]).join(" ");
    setTexts(tile, {
      b: wolf.name,
      output: `${wolf.fitness}${wolf.age ? ` +${wolf.age}` : ""}`,
      small: unlike ? `${unlike.length} unlike ${alpha?.name}` : numbers,
    });
    tile.classList.toggle("current", isCurrent);
    const move = story.scenes.findIndex((scene) => scene.tells === wolf.evaluation);
    tile.onclick = () => change(move < 0 ? { wolf: wolf.name } : { frame: `${move + 1}` });
    const lamps = unlike ? [] : [...story.fixed, ...wolf.lamps];
    drawBoard(part(tile, "canvas"), rows, { lamps, differences: unlike });
  }

  /** @param {Scene} scene @param {Pack} pack @param {boolean} hasLeaders */
  function drawPack({ follows, tells }, pack, hasLeaders) {
    const alpha = hasLeaders ? pack.leaders[0] : undefined;
    setTexts(element, { ".gauge b": `a = ${pack.a?.toFixed(2)}` });
    part(element, ".gauge meter").value = `${pack.a ?? 0}`;
    for (const [rank, tile] of tiles(".leaders", 3).entries()) {
      drawTile(tile, pack.leaders[rank], alpha, follows.includes(rank));
    }
    const mover = story.scenes.find(({ wolf }) => tells && wolf?.evaluation === tells)?.wolf;
    for (const [member, tile] of tiles(".wolves", pack.wolves.length).entries()) {
      drawTile(tile, pack.wolves[member], alpha, pack.wolves[member].name === mover?.name);
    }
  }

  /** The scene of a wolf that the reader has chosen, and whose move cannot be told. @type {(scene: Scene, name: string) => Scene} */
  function withChosen(scene, name) {
    const pack = story.packs[scene.pack ?? -1];
    const wolf = pack && [...pack.leaders, ...pack.wolves].find((wolf) => wolf.name === name);
    if (!wolf) return scene;
    const other = pack.epoch ? ", or its move is not shown" : "";
    const say = `Its fitness is ${wolf.fitness}. It is a random start${other}.`;
    const plain = { note: "", rings: [], circles: null, pulls: null };
    return { ...scene, ...plain, title: `This is ${name}`, say, wolf };
  }

  /** @param {number} index @param {View} view */
  function draw(index, view) {
    const scene = withChosen(adjust(story.scenes[index], view), view.wolf);
    const { wolf, rings, circles, pulls } = scene;
    const pack = story.packs[scene.pack ?? -1];
    const level = INSTRUMENTS.indexOf(scene.instruments);
    const shown = {
      ".rules": scene.phase === "preprocessing",
      ".wolves": pack && level >= 1,
      ".leaders": pack && level >= 2,
      ".gauge": pack && level >= 3 && pack.a !== null,
      ".curve": level >= 4 && !pulls,
      ".table": scene.table.length,
      ".pulls": pulls,
      ".dials": scene.is_turnable,
    };
    for (const [selector, isShown] of Object.entries(shown)) {
      part(element, selector).classList.toggle("unseen", !isShown);
    }
    const sample =
      pack?.size > pack?.wolves.length ? ` · ${pack.wolves.length} of ${pack.size} shown` : "";
    setTexts(element, {
      h2: scene.title,
      ".say": scene.say,
      ".note": scene.note,
      ".status": pack ? pack.status + sample : "",
      ".settings": settings,
      ".large figcaption": wolf ? `The lamps of ${wolf.name}` : title,
    });
    fillTable(part(element, ".table"), scene.table);
    fillTable(part(element, ".pulls"), pulls ? pullRows(pulls) : []);
    for (const [rule, item] of element.querySelectorAll("li").entries()) {
      item.classList.toggle("current", rule === scene.rule);
    }
    const numbers = wolf?.numbers ?? [];
    const row = [numbers.map((_, at) => COORDINATE_NAMES[at]), numbers.map((it) => `${it[1]}`)];
    fillTable(part(element, ".numbers"), numbers.length ? row : []);
    const picture = { ...scenePicture(story, index, wolf), rings, circles };
    drawBoard(part(element, ".large canvas"), rows, picture);
    if (pack) drawPack(scene, pack, level >= 2);
    if (shown[".curve"]) drawCurve(part(element, ".curve canvas"), story.curve, scene.evaluations);
  }

  return story.scenes.map((scene, index) => ({ ...scene, draw: (view) => draw(index, view) }));
}
