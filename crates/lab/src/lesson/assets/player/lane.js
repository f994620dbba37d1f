// A chapter that tells one solver's story: the large board, the caption, and a panel beside them.
// biome-ignore-all lint/correctness/noUnusedVariables: page.js, primer.js and stage.js use these

/** @param {string} name @param {Talk} talk @returns {Chapter} */
function storyChapter(name, talk) {
  return {
    name,
    section: ".lane",
    frames: (element, change) => storyFrames(element, talk, change),
  };
}

/** The forced moves that have been made at some progress of a scene. @type {(story: Story, index: number, progress: number) => Forced[]} */
function forcedSoFar({ scenes }, index, progress) {
  const own = scenes[index].forced;
  const earlier = scenes.slice(0, index).flatMap((scene) => scene.forced);
  return [...earlier, ...own.slice(0, Math.ceil(progress * own.length))];
}

/**
 * The wolf on the large board. While an epoch is played that is alpha, and its new lamps are those
 * that the epoch has brought it.
 * @type {(story: Story, scene: Scene, moment: PackMoment | undefined) => Wolf | null}
 */
function largeWolf({ packs, wolves }, { wolf, film, is_epoch }, moment) {
  if (!is_epoch || !moment || moment.share === 1) return wolf;
  const [leader] = moment.pack.leaders;
  const alpha = wolves[leader.wolf];
  const changed = without(alpha.lamps, wolves[packs[film[0]].leaders[0].wolf].lamps);
  return { ...alpha, name: leader.name, sources: [], changed };
}

/** @type {(story: Story, scene: Scene, wolf: Wolf | null, forced: Forced[], progress: number) => Picture} */
function largePicture({ fixed, region }, scene, wolf, forced, progress) {
  const crosses = forced.flatMap((moves) => moves.crosses);
  if (!wolf) {
    const latest = scene.phase === "preprocessing" ? forced.at(-1) : undefined;
    const lamps = scene.answer.length ? scene.answer : forced.flatMap((moves) => moves.lamps);
    return { lamps, crosses, rings: latest ? [latest.cause] : scene.rings, changed: latest?.lamps };
  }
  /** @type {Picture} */
  const picture = {
    ...wolf,
    lamps: [...fixed, ...wolf.lamps],
    region,
    crosses,
    rings: scene.rings,
  };
  if (scene.earlier_lamps) {
    picture.earlier = [...fixed, ...scene.earlier_lamps];
    picture.progress = progress;
  }
  if (scene.circles) {
    // The rings grow in the scene that erases, whose wolf has no fitness yet.
    const [centres, radius] = scene.circles;
    picture.circles = [
      centres,
      wolf.fitness === null ? radius * stretch(progress, 0, 0.5) : radius,
    ];
  }
  return picture;
}

/** Such as `Wolf 1: P = 0, Q = 2`. @param {Wolf} wolf */
function wolfCaption({ name, numbers }) {
  const MOST_WITH_LETTERS = 4;
  const title = name[0].toUpperCase() + name.slice(1);
  if (!numbers.length) return title;
  if (numbers.length > MOST_WITH_LETTERS)
    return `${title}: ${numbers.map((it) => it[1]).join(" ")}`;
  const named = numbers.map(([, value], index) => `${COORDINATE_NAMES[index]} = ${value}`);
  return `${title}: ${named.join(", ")}`;
}

/** The scene of a wolf that the reader has chosen, and whose move cannot be told. @type {(story: Story, scene: Scene, name: string) => Scene} */
function withChosenWolf({ packs, wolves }, scene, name) {
  const pack = packs[scene.pack ?? -1];
  const leader = pack?.leaders.find((leader) => leader.name === name)?.wolf;
  const wolf = wolves[leader ?? pack?.wolves.find((index) => wolves[index].name === name) ?? -1];
  if (!wolf) return scene;
  const other = pack.epoch ? ", or its move is not shown" : "";
  const say = `Its fitness is ${wolf.fitness}. It is a random start${other}.`;
  const plain = {
    note: "",
    rings: [],
    film: [],
    is_epoch: false,
    circles: null,
    earlier_lamps: null,
  };
  return { ...scene, ...plain, title: `This is ${name}`, say, wolf: { ...wolf, name } };
}

/** Marks the rule of the latest move, and counts the uses of each. @type {(element: HTMLElement, scene: Scene, forced: Forced[]) => void} */
function drawRules(element, scene, forced) {
  for (const item of parts(element, "[data-rule]")) {
    const uses = forced.filter(({ rule }) => rule === item.dataset.rule).length;
    const isLatest = scene.forced.length > 0 && forced.at(-1)?.rule === item.dataset.rule;
    item.classList.toggle("current", isLatest);
    setTexts(item, { output: uses ? `used ${uses}×` : "" });
  }
}

/**
 * `extension` lets the second chapter change a scene, and draw the panels that only it has.
 * @param {HTMLElement} element @param {Talk} talk @param {ChangeView} change
 * @param {StoryExtension} [extension] @returns {Frame[]}
 */
function storyFrames(element, talk, change, extension) {
  const { rows, title, settings, story } = talk;
  const isShown = (/** @type {string} */ selector) => !part(element, selector).hidden;

  /** @type {(scene: Scene, wolf: Wolf | null, pack: Pack | undefined) => void} */
  function writeCaptions(scene, wolf, pack) {
    const isSample = pack && pack.size > pack.wolves.length;
    const sample = isSample ? ` · ${pack.wolves.length} of ${pack.size} shown` : "";
    const a = typeof pack?.a === "number" ? ` · a = ${pack.a.toFixed(2)}` : "";
    setTexts(element, {
      h2: scene.title,
      ".say": scene.say,
      ".note": scene.note || (wolf?.account ?? ""),
      ".status": pack ? pack.status + a + sample : "",
      ".settings": settings,
      ".large figcaption": wolf ? wolfCaption(wolf) : title,
    });
  }

  /** @param {number} index @param {View} view @param {number} progress */
  function draw(index, view, progress) {
    const own = story.scenes[index];
    const scene = withChosenWolf(story, extension?.adjust(own, view) ?? own, view.wolf);
    const { panel } = scene;
    const moment = packMoment(story, scene, progress);
    const wolf = largeWolf(story, scene, moment);
    const forced = forcedSoFar(story, index, progress);
    element.dataset.panel = panel.kind;
    showOnly(element, panel.kind);
    if (!moment) part(element, ".wolves").hidden = true;
    writeCaptions(scene, wolf, moment?.pack);

    if (panel.kind === "rules") drawRules(element, scene, forced);
    if (panel.kind === "table") fillTable(part(element, ".table"), panel.rows);
    if (panel.kind === "dial") drawDial(part(element, ".dial"), rows, panel.pulls, progress);
    if (panel.kind === "pulls") {
      fillPullTable(part(element, ".pulls"), panel.pulls, "mean");
      const shares = formulaShares("ghost", "mean", progress);
      drawPullLines(part(element, ".lines"), panel.pulls, shares, [0, 2]);
    }
    if (moment && isShown(".wolves")) drawTiles(element, talk, scene, moment, change);
    if (isShown(".curve")) {
      drawCurve(
        part(element, ".curve canvas"),
        story.curve,
        moment?.pack.evaluations ?? scene.evaluations,
      );
    }
    extension?.drawPanel(scene, wolf, progress);
    drawBoard(
      part(element, ".large canvas"),
      rows,
      largePicture(story, scene, wolf, forced, progress),
    );
  }

  return story.scenes.map((scene, index) => ({
    ...scene,
    draw: (view, progress) => draw(index, view, progress),
  }));
}
