// One solver's part of the player: the large board, the caption and the pack.

/** @param {ParentNode} parent @param {string} selector */
function part(parent, selector) {
  return /** @type {HTMLElement & HTMLCanvasElement} */ (parent.querySelector(selector));
}

/** @param {Lane} lane */
function describeSettings({ settings, size: [population, epochs] }) {
  const { solver, seed, preprocess, repair } = settings;
  if (!population) return solver;
  const lacks = [preprocess ? [] : "no preprocessing", repair ? [] : "no repair"].flat();
  const sizes = [`population ${population}`, `${epochs} epochs`, `seed ${seed}`];
  return [solver, ...sizes, ...lacks].join(" · ");
}

/**
 * @param {HTMLElement} element @param {Talk} talk @param {Lane} lane
 * @returns {(index: number) => Arrow[]} draws a scene
 */
// biome-ignore lint/correctness/noUnusedVariables: player.js calls it
function laneView(element, { rows, title, note }, lane) {
  const say = (/** @type {string} */ selector, /** @type {string} */ text) => {
    part(element, selector).textContent = text;
  };
  say(".settings b", describeSettings(lane));
  say(".settings span", note);
  part(element, ".rules").style.visibility = lane.settings.preprocess ? "" : "hidden";
  const tile = part(element, ".tile");
  const tiles = Array.from({ length: 11 }, () => /** @type {HTMLElement} */ (tile.cloneNode(true)));
  tile.replaceWith(...tiles);
  tiles[2].after(part(element, ".gauge"));

  /** The scale of the distances in each region and stage. @type {Map<string, number>} */
  const farthest = new Map();
  for (const { region, stage, leaders, wolves } of lane.packs) {
    const distances = [...leaders, ...wolves].map((wolf) => distance(leaders[0], wolf));
    const key = `${region} ${stage}`;
    farthest.set(key, Math.max(farthest.get(key) ?? 1, ...distances));
  }

  /** @type {(tile: HTMLElement, wolf: Wolf | undefined, picture: Picture) => ReturnType<typeof drawBoard>} */
  function drawTile(tile, wolf, picture) {
    tile.style.visibility = wolf ? "" : "hidden";
    const greek = { alpha: "α ", beta: "β ", delta: "δ " }[wolf?.name ?? ""] ?? "";
    part(tile, "b").textContent = greek + wolf?.name;
    part(tile, "output").textContent = `${wolf?.fitness}`;
    for (const [index, bar] of tile.querySelectorAll("i").entries()) {
      const taken = wolf?.sources.filter(([, rank]) => (rank ?? 3) === index);
      bar.style.flexGrow = `${taken?.length ?? 0}`;
    }
    const lamps = [...picture.lamps, ...(wolf?.lamps ?? [])];
    return drawBoard(part(tile, "canvas"), rows, { ...picture, ...wolf, lamps, crop: true });
  }

  return (index) => {
    const [scene, past] = [lane.scenes[index], lane.scenes.slice(0, index + 1)];
    const { wolf, rings, follows } = scene;
    const pack = scene.pack === null ? undefined : lane.packs[scene.pack];
    const forced = past.flatMap((it) => (it.phase === "preprocessing" ? it.lamps : []));
    const fixed = [...forced, ...lane.settled.slice(0, pack?.settled ?? 0)];
    const region = pack && lane.regions[pack.region];

    element.classList.toggle("has-pack", Boolean(pack));
    element.classList.toggle(
      "has-sources",
      [wolf, pack?.wolves[0]].some((it) => it?.sources.length),
    );
    say("h2", scene.title);
    say(".say", scene.say);
    say(".note", scene.note);
    say(".large figcaption", wolf ? `The lamps of ${wolf.name}` : title);
    for (const [rule, item] of element.querySelectorAll("li").entries()) {
      item.classList.toggle("current", rule === scene.rule);
    }
    const crosses = past.flatMap((it) => it.crosses);
    const picture = wolf
      ? { ...wolf, lamps: [...fixed, ...wolf.lamps], region }
      : { lamps: past.flatMap((it) => it.lamps) };
    const onLarge = drawBoard(part(element, ".large canvas"), rows, { ...picture, crosses, rings });
    say(".status", "");
    if (!pack) return [];

    const { a, stage, epoch, epochs, size, leaders, wolves } = pack;
    const sample = size > 8 ? ` · 8 of ${size}` : "";
    say(".status", `stage ${["one", "two"][stage]} · epoch ${epoch} of ${epochs}${sample}`);
    say(".gauge b", `a = ${a?.toFixed(2)}`);
    part(element, ".gauge").style.visibility = a === null ? "hidden" : "";
    drawGauge(part(element, ".gauge canvas"), a ?? 0);
    say(".distances b", `Distance from ${a === null ? "the best" : "alpha"}`);
    const scale = farthest.get(`${pack.region} ${stage}`) ?? 1;
    drawDistances(part(element, ".distances canvas"), pack, scale);

    return tiles.flatMap((tile, at) => {
      const [member, isFollowed] = [at < 3 ? leaders[at] : wolves[at - 3], follows.includes(at)];
      tile.classList.toggle("current", isFollowed || (scene.slow && member?.name === wolf?.name));
      const onTile = drawTile(tile, member, {
        lamps: fixed,
        region,
        rings: isFollowed ? rings : [],
      });
      if (!isFollowed) return [];
      return [{ from: onTile(rings[0]), to: onLarge(rings[0]), colour: COLOURS.leaders[at] }];
    });
  };
}
