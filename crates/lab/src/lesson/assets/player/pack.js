// Draws the pack beside a scene's large board. Each wolf (guess) gets a tile, which is a button
// with its name, its fitness and a small board. The three best wolves, the leaders, have a row of
// their own above the others.
//
// A scene's `film` lists the pack before the first move that the scene animates, and after each
// move. Scenes, packs and wolves refer to each other by their indices in the story.
// biome-ignore-all lint/correctness/noUnusedVariables: lane.js uses these

/** A pack with more wolves than this is laid out in two rows. */
const WOLVES_IN_A_ROW = 5;
/** A board with more cells than this is too small to read on a tile, so it is drawn as a sketch. */
const MAX_CELLS_ON_A_TILE = 64;

/**
 * Returns the state of the scene's pack when its animation has come to `progress`, from 0 to 1.
 * Each move of the film takes an equal time. Returns undefined if the scene has no pack.
 * @type {(story: Story, scene: Scene, progress: number) => PackMoment | undefined}
 */
function packMoment({ packs }, { pack, film }, progress) {
  if (pack === null) return undefined;
  const moves = film.length - 1;
  if (progress === 1 || moves < 1)
    return { pack: packs[pack], before: packs[pack], moveProgress: 1 };
  const movesDone = progress * moves;
  const move = Math.floor(movesDone);
  return { pack: packs[film[move + 1]], before: packs[film[move]], moveProgress: movesDone - move };
}

/**
 * Adds or removes tiles until the row has `length` of them, and returns them. Existing tiles are
 * reused, so that they keep the keyboard focus. The first is never removed, as it is the template.
 * @type {(row: HTMLElement, length: number) => HTMLElement[]}
 */
function resizeRow(row, length) {
  while (row.children.length > Math.max(1, length)) row.lastElementChild?.remove();
  while (row.children.length < length) row.append(row.children[0].cloneNode(true));
  return findElements(row, ".tile");
}

/**
 * Draws the tiles of the leaders and of the other wolves.
 * @type {(element: HTMLElement, talk: Talk, scene: Scene, moment: PackMoment, change: ChangeView) => void}
 */
function drawTiles(element, { rows, story }, scene, { pack, before, moveProgress }, change) {
  const isSketch = rows.length * rows[0].length > MAX_CELLS_ON_A_TILE;

  /**
   * Goes to the scenes that explain the wolf's move. If there are none, it just shows the wolf.
   * @type {(wolf: Wolf, name: string) => void}
   */
  function choose(wolf, name) {
    const index = story.scenes.findIndex(({ tells }) => tells?.evaluation === wolf.evaluation);
    if (index === -1) change({ wolf: name });
    else change({ frame: `${index + 1}` }, { animate: true });
  }

  /**
   * Draws one wolf on a tile. `extras` is anything else to draw on its board.
   * @type {(tile: HTMLElement, wolf: Wolf, name: string, score: string, extras?: Partial<Picture>) => void}
   */
  function drawTile(tile, wolf, name, score, extras) {
    setTexts(tile, { b: name, output: score });
    tile.onclick = () => choose(wolf, name);
    const lamps = [...story.fixed, ...wolf.lamps];
    drawBoard(findElement(tile, "canvas"), rows, { lamps, marks: wolf.marks, isSketch, ...extras });
  }

  /**
   * Draws the leaders, and highlights those that are new or that the moving wolf follows.
   * @param {HTMLElement} row
   */
  function drawLeaderRow(row) {
    for (const [rank, tile] of resizeRow(row, 3).entries()) {
      const leader = pack.leaders[rank];
      tile.classList.toggle("unseen", !leader);
      if (!leader) continue;
      const isNew = before.leaders.every((earlier) => earlier.wolf !== leader.wolf);
      tile.classList.toggle("current", isNew || scene.follows.includes(rank));
      const wolf = story.wolves[leader.wolf];
      const agePenalty = leader.age ? ` +${leader.age}` : "";
      drawTile(tile, wolf, leader.name, `${wolf.fitness}${agePenalty}`);
    }
  }

  /**
   * Draws the wolves, and highlights and animates the one that is moving.
   * @param {HTMLElement} row
   */
  function drawWolfRow(row) {
    for (const [member, tile] of resizeRow(row, pack.wolves.length).entries()) {
      const wolf = story.wolves[pack.wolves[member]];
      const earlier = story.wolves[before.wolves[member]] ?? wolf;
      const isMoving = earlier !== wolf;
      tile.classList.toggle("current", isMoving || scene.tells?.member === member);
      /** @type {Partial<Picture>} */
      const extras = { changed: wolf.changed };
      if (isMoving) {
        extras.earlier = [...story.fixed, ...earlier.lamps];
        // The lamps settle after two thirds of the move's time, so that the result can be seen.
        extras.progress = Math.min(1, 1.5 * moveProgress);
      }
      drawTile(tile, wolf, wolf.name, `${wolf.fitness}`, extras);
    }
  }

  const leaderRow = findElement(element, ".leaders");
  if (!leaderRow.hidden) drawLeaderRow(leaderRow);
  findElement(element, ".panel").classList.toggle("crowded", pack.wolves.length > WOLVES_IN_A_ROW);
  drawWolfRow(findElement(element, ".wolves"));
}
