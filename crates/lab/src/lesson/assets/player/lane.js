// Turns a solver's story into frames for the player. Each frame shows one scene: a large board, a
// caption, and a panel beside them. The template is the section `.lane` of player.html.
//
// A `talk` holds the board and the story, which Rust has made from a real search. A wolf is one
// guess, and the best wolf of the pack is alpha. In an epoch, every wolf moves once. A scene's
// `film` lists the pack before and after each move that it animates. `progress` goes from 0 to 1
// during that animation, and the `view` is the page's state.
// biome-ignore-all lint/correctness/noUnusedVariables: page.js, primer.js and stage.js use these

/**
 * Returns a chapter that has a frame for each scene of the talk.
 * @param {string} name
 * @param {Talk} talk
 * @returns {Chapter}
 */
function storyChapter(name, talk) {
  return {
    name,
    section: ".lane",
    frames: (element, change) => storyFrames(element, talk, change),
  };
}

/**
 * Returns the moves of preprocessing that have been shown, up to this progress of the scene at
 * `index`.
 * @type {(story: Story, index: number, progress: number) => Forced[]}
 */
function forcedSoFar({ scenes }, index, progress) {
  const own = scenes[index].forced;
  const earlier = scenes.slice(0, index).flatMap((scene) => scene.forced);
  return [...earlier, ...own.slice(0, Math.ceil(progress * own.length))];
}

/**
 * Returns the wolf to draw on the large board, which is usually the scene's own. While an epoch is
 * being animated, it is the current alpha, with the lamps highlighted that alpha did not have at
 * the start of the animation.
 * @type {(story: Story, scene: Scene, moment: PackMoment | undefined) => Wolf | null}
 */
function largeWolf({ packs, wolves }, { wolf, film, is_epoch }, moment) {
  if (!is_epoch || !moment || moment.moveProgress === 1) return wolf;
  const [leader] = moment.pack.leaders;
  const alpha = wolves[leader.wolf];
  const [leaderAtStart] = packs[film[0]].leaders;
  const changed = exceptCells(alpha.lamps, wolves[leaderAtStart.wolf].lamps);
  return { ...alpha, name: leader.name, sources: [], changed };
}

/**
 * Returns what to draw on the large board: the wolf if there is one, and otherwise the answer or
 * the `forced` moves of preprocessing.
 * @type {(story: Story, scene: Scene, wolf: Wolf | null, forced: Forced[], progress: number) => Picture}
 */
function largePicture({ fixed, region }, scene, wolf, forced, progress) {
  const crosses = forced.flatMap((moves) => moves.crosses);
  if (!wolf) {
    const hasAnswer = scene.answer.length > 0;
    const lamps = hasAnswer ? scene.answer : forced.flatMap((moves) => moves.lamps);
    const latest = forced.at(-1);
    if (scene.phase === "preprocessing" && latest) {
      // Highlight the latest move, and the clue or cell that forced it.
      return { lamps, crosses, rings: [latest.cause], changed: latest.lamps };
    }
    return { lamps, crosses, rings: scene.rings };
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
    // The circles grow in the scene that erases lamps. There, the wolf has no fitness yet.
    const growth = wolf.fitness === null ? easeBetween(progress, 0, 0.5) : 1;
    picture.circles = { ...scene.circles, radius: scene.circles.radius * growth };
  }
  return picture;
}

/**
 * Returns a wolf's name and its coordinates, such as "Wolf 1: P = 0, Q = 2".
 * @param {Wolf} wolf
 */
function wolfCaption({ name, numbers }) {
  /** With more coordinates than this, their letters are left out to save room. */
  const MAX_WITH_LETTERS = 4;
  const title = capitalized(name);
  const values = numbers.map(([, value]) => value);
  if (values.length === 0) return title;
  if (values.length > MAX_WITH_LETTERS) return `${title}: ${values.join(" ")}`;
  const named = values.map((value, index) => `${COORDINATE_NAMES[index]} = ${value}`);
  return `${title}: ${named.join(", ")}`;
}

/**
 * Returns a still version of the scene that shows the wolf called `name`, which the reader has
 * clicked on. This is used for a wolf whose move has no scenes of its own. If the scene's pack has
 * no such wolf, the scene is returned unchanged.
 * @type {(story: Story, scene: Scene, name: string) => Scene}
 */
function withChosenWolf({ packs, wolves }, scene, name) {
  if (scene.pack === null) return scene;
  const pack = packs[scene.pack];
  const leader = pack.leaders.find((leader) => leader.name === name);
  const index = leader ? leader.wolf : pack.wolves.find((index) => wolves[index].name === name);
  if (index === undefined) return scene;

  const wolf = wolves[index];
  const otherReason = pack.epoch > 0 ? ", or its move is not shown" : "";
  return {
    ...scene,
    title: `This is ${name}`,
    say: `Its fitness is ${wolf.fitness}. It is a random start${otherReason}.`,
    wolf: { ...wolf, name },
    note: "",
    rings: [],
    film: [],
    is_epoch: false,
    circles: null,
    earlier_lamps: null,
  };
}

/**
 * Returns the pack's status line, such as "epoch 2 · a = 1.50 · 10 of 200 shown".
 * @param {Pack} pack
 */
function packStatus({ status, a, size, wolves }) {
  const items = [status];
  if (a !== null) items.push(`a = ${a.toFixed(2)}`);
  if (wolves.length < size) items.push(`${wolves.length} of ${size} shown`);
  return items.join(" · ");
}

/**
 * Updates the list of preprocessing rules. It shows how often each rule has been used, and
 * highlights the rule of the latest move.
 * @type {(element: HTMLElement, scene: Scene, forced: Forced[]) => void}
 */
function drawRules(element, scene, forced) {
  for (const item of findElements(element, "[data-rule]")) {
    const uses = forced.filter(({ rule }) => rule === item.dataset.rule).length;
    const isLatest = scene.forced.length > 0 && forced.at(-1)?.rule === item.dataset.rule;
    item.classList.toggle("current", isLatest);
    setTexts(item, { output: uses ? `used ${uses}×` : "" });
  }
}

/**
 * Returns a frame for each scene of the talk, which draws into `element`. With an `extension`, a
 * chapter can change the scenes, and draw panels of its own.
 * @param {HTMLElement} element
 * @param {Talk} talk
 * @param {ChangeView} change
 * @param {StoryExtension} [extension]
 * @returns {Frame[]}
 */
function storyFrames(element, talk, change, extension) {
  const { rows, title, settings, story } = talk;
  const find = (/** @type {string} */ selector) => findElement(element, selector);

  /** @type {(scene: Scene, wolf: Wolf | null, pack: Pack | undefined) => void} */
  function writeCaptions(scene, wolf, pack) {
    setTexts(element, {
      h2: scene.title,
      ".say": scene.say,
      ".note": scene.note || (wolf?.account ?? ""),
      ".status": pack ? packStatus(pack) : "",
      ".settings": settings,
      ".large figcaption": wolf ? wolfCaption(wolf) : title,
    });
  }

  /**
   * Draws the scene at `index`.
   * @param {number} index
   * @param {View} view
   * @param {number} progress
   */
  function draw(index, view, progress) {
    let scene = story.scenes[index];
    if (extension) scene = extension.adjust(scene, view);
    scene = withChosenWolf(story, scene, view.wolf);
    const { panel } = scene;
    const moment = packMoment(story, scene, progress);
    const wolf = largeWolf(story, scene, moment);
    const forced = forcedSoFar(story, index, progress);

    // The layout and the texts come first, because they decide the sizes of the canvases.
    element.dataset.panel = panel.kind;
    showOnly(element, panel.kind);
    if (!moment) find(".wolves").hidden = true;
    writeCaptions(scene, wolf, moment?.pack);

    if (panel.kind === "rules") drawRules(element, scene, forced);
    if (panel.kind === "table") fillTable(find(".table"), panel.rows);
    if (panel.kind === "dial") drawDial(find(".dial"), rows, panel.pulls, progress);
    if (panel.kind === "pulls") {
      fillPullTable(find(".pulls"), panel.pulls, "mean");
      const shares = formulaShares("ghost", "mean", progress);
      drawPullLines(find(".lines"), panel.pulls, shares, [0, 2]);
    }
    if (moment && !find(".wolves").hidden) drawTiles(element, talk, scene, moment, change);
    if (!find(".curve").hidden) {
      const evaluations = moment?.pack.evaluations ?? scene.evaluations;
      drawCurve(find(".curve canvas"), story.curve, evaluations);
    }
    extension?.drawPanel(scene, wolf, progress);

    drawBoard(find(".large canvas"), rows, largePicture(story, scene, wolf, forced, progress));
  }

  return story.scenes.map((scene, index) => ({
    ...scene,
    draw: (view, progress) => draw(index, view, progress),
  }));
}
