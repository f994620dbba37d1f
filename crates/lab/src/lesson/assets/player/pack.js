// The pack beside the large board: a small board for each leader and for each wolf.
// biome-ignore-all lint/correctness/noUnusedVariables: lane.js uses these

/** More wolves than these take two rows. */
const WOLVES_IN_A_ROW = 5;
/** A small copy of a board with more cells than these would be a blur of walls and lamps. */
const MOST_CLEAR_CELLS = 64;

/**
 * Where the pack stands at some progress of a scene. A film shows one move after another.
 * @type {(story: Story, scene: Scene, progress: number) => PackMoment | undefined}
 */
function packMoment({ packs }, { pack, film }, progress) {
  if (pack === null) return undefined;
  if (progress === 1 || film.length < 2)
    return { pack: packs[pack], before: packs[pack], share: 1 };
  const time = progress * (film.length - 1);
  const move = Math.floor(time);
  return { pack: packs[film[move + 1]], before: packs[film[move]], share: time - move };
}

/** Gives a row so many tiles. Those that it has stay, and so keep the focus. @type {(row: HTMLElement, length: number) => HTMLElement[]} */
function tilesOf(row, length) {
  while (row.children.length > Math.max(1, length)) row.lastElementChild?.remove();
  while (row.children.length < length) row.append(row.children[0].cloneNode(true));
  return parts(row, ".tile");
}

/** @type {(element: HTMLElement, talk: Talk, scene: Scene, moment: PackMoment, change: ChangeView) => void} */
function drawTiles(element, { rows, story }, scene, { pack, before, share }, change) {
  const isSketch = rows.length * rows[0].length > MOST_CLEAR_CELLS;

  /** @type {(tile: HTMLElement, name: string, wolf: Wolf, age: number, picture: Partial<Picture>) => void} */
  function drawTile(tile, name, wolf, age, picture) {
    setTexts(tile, { b: name, output: `${wolf.fitness}${age ? ` +${age}` : ""}` });
    const move = story.scenes.findIndex(({ tells }) => tells?.evaluation === wolf.evaluation);
    tile.onclick = () =>
      move < 0 ? change({ wolf: name }) : change({ frame: `${move + 1}` }, true);
    const lamps = [...story.fixed, ...wolf.lamps];
    drawBoard(part(tile, "canvas"), rows, { lamps, marks: wolf.marks, isSketch, ...picture });
  }

  const leaders = part(element, ".leaders");
  for (const [rank, tile] of (leaders.hidden ? [] : tilesOf(leaders, 3)).entries()) {
    const leader = pack.leaders[rank];
    tile.classList.toggle("unseen", !leader);
    if (!leader) continue;
    const isNew = before.leaders.every((earlier) => earlier.wolf !== leader.wolf);
    tile.classList.toggle("current", isNew || scene.follows.includes(rank));
    drawTile(tile, leader.name, story.wolves[leader.wolf], leader.age, {});
  }

  part(element, ".panel").classList.toggle("crowded", pack.wolves.length > WOLVES_IN_A_ROW);
  for (const [member, tile] of tilesOf(part(element, ".wolves"), pack.wolves.length).entries()) {
    const wolf = story.wolves[pack.wolves[member]];
    const earlier = story.wolves[before.wolves[member]] ?? wolf;
    const isMoving = earlier !== wolf;
    tile.classList.toggle("current", isMoving || scene.tells?.member === member);
    const motion = isMoving
      ? { earlier: [...story.fixed, ...earlier.lamps], progress: Math.min(1, 1.5 * share) }
      : {};
    drawTile(tile, wolf.name, wolf, 0, { changed: wolf.changed, ...motion });
  }
}
