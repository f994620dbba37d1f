// The lesson's second chapter, "Board". It follows the solver `thesis` on a small board, and then
// shows how our own solver repairs a guess. Rust supplies the scenes, as the `primer`.
//
// In this model a wolf (a guess) is a row of numbers, one for each clue. Each number selects a
// "way" to place that clue's lamps. The chapter adds two panels to the usual scenes: lists of the
// ways, and a map of all possible wolves. In either, the reader can choose a wolf, whose numbers
// are then stored in the page's state, the `view`.

/**
 * Adds a row for the coordinate `name`, with a button for each of its ways, and returns the
 * buttons.
 * @type {(parent: HTMLElement, name: string, ways: Way[]) => HTMLButtonElement[]}
 */
function addWayButtons(parent, name, ways) {
  const label = document.createElement("b");
  label.textContent = name;
  const buttons = ways.map(({ number }) => {
    const button = document.createElement("button");
    button.append(document.createElement("canvas"), `${number}`);
    button.ariaLabel = `${name} = ${number}`;
    return button;
  });
  const row = document.createElement("p");
  row.append(label, ...buttons);
  parent.append(row);
  return buttons;
}

/** @param {Primer} primer @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function primerChapter(primer) {
  const { talk, ways, wolves, repair } = primer;

  /**
   * Returns the scene to draw. If its panel lets the reader choose a wolf, the chosen wolf replaces
   * the scene's own on the large board.
   * @type {StoryExtension["adjust"]}
   */
  function adjust(scene, view) {
    const canChoose = scene.panel.kind === "numbers" || scene.panel.kind === "map";
    if (!canChoose || !scene.wolf) return scene;
    const chosen = wolves.find((wolf) => numbersOf(wolf) === view.numbers);

    // One scene comes before fitness is explained, so it hides the faults of any wolf.
    if (scene.wolf.fitness === null) {
      return { ...scene, wolf: { ...(chosen ?? scene.wolf), marks: [], account: "" } };
    }
    if (!chosen) return scene;
    return { ...scene, wolf: chosen, film: [], is_epoch: false, earlier_lamps: null };
  }

  /** @type {Chapter["frames"]} */
  function frames(element, change) {
    const buttons = ways.map((list, coordinate) =>
      addWayButtons(findElement(element, ".lists"), COORDINATE_NAMES[coordinate], list),
    );

    /**
     * Draws each way on its button, and marks those that the wolf uses. Clicking a button changes
     * that one number of the wolf.
     * @param {Wolf} wolf
     */
    function drawLists({ numbers }) {
      const values = numbers.map(([, value]) => value);
      for (const [coordinate, [clue, value]] of numbers.entries()) {
        for (const [index, way] of ways[coordinate].entries()) {
          const button = buttons[coordinate][index];
          button.ariaPressed = `${way.number === value}`;
          button.onclick = () => change({ numbers: values.with(coordinate, way.number).join(",") });
          const tools = surface(findElement(button, "canvas"));
          drawWay(tools, [tools.width / 2, tools.height / 2], tools.width, talk.rows, clue, way);
        }
      }
    }

    /**
     * Draws the map with the scene's pack on it. Clicking a cell of the map chooses its wolf.
     * @type {StoryExtension["drawPanel"]}
     */
    function drawMap(scene, wolf, progress) {
      const canvas = findElement(element, ".map");
      const tools = surface(canvas);
      const map = layOutMap(tools, primer);
      // The wolf on the large board is outlined on the map once the animation is over.
      drawFitnessMap(tools, map, wolves, progress < 1 ? null : wolf);
      drawPackOnMap(tools, map, talk.story, scene, progress);
      canvas.onclick = ({ offsetX, offsetY }) => {
        const chosen = map.wolfAt(offsetX, offsetY);
        if (chosen) change({ numbers: numbersOf(chosen), wolf: "" });
      };
    }

    /** @type {StoryExtension["drawPanel"]} */
    function drawPanel(scene, wolf, progress) {
      if (scene.panel.kind === "numbers" && wolf) drawLists(wolf);
      if (scene.panel.kind === "map") drawMap(scene, wolf, progress);
    }

    const settings = "gwo · one guess · no preprocessing";
    return [
      ...storyFrames(element, talk, change, { adjust, drawPanel }),
      ...storyFrames(element, { ...talk, settings, story: repair }, change),
    ];
  }
  return { name: "2 Board", section: ".lane", frames };
}
