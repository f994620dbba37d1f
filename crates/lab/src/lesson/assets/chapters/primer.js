// The second chapter: the thesis on a small board, with a wolf to set by hand, and then repair.

/** @param {Primer} primer @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function primerChapter(primer) {
  const { talk, ways, wolves, repair } = primer;

  /** Where the reader can choose numbers, the wolf with those takes the large board. @type {StoryExtension["adjust"]} */
  function adjust(scene, view) {
    const chosen = wolves.find((wolf) => numbersOf(wolf) === view.numbers);
    if (!["numbers", "map"].includes(scene.panel.kind) || !scene.wolf) return scene;
    const wolf = chosen ?? scene.wolf;
    // The first step has not said what fitness is.
    if (scene.wolf.fitness === null) return { ...scene, wolf: { ...wolf, marks: [], account: "" } };
    return chosen ? { ...scene, wolf, film: [], is_epoch: false, earlier_lamps: null } : scene;
  }

  /** @type {Chapter["frames"]} */
  function frames(element, change) {
    const buttons = ways.map((list, coordinate) => {
      const row = part(element, ".lists").appendChild(document.createElement("p"));
      row.appendChild(document.createElement("b")).append(COORDINATE_NAMES[coordinate]);
      return list.map(({ number }) => {
        const button = row.appendChild(document.createElement("button"));
        button.append(document.createElement("canvas"), `${number}`);
        button.ariaLabel = `${COORDINATE_NAMES[coordinate]} = ${number}`;
        return button;
      });
    });

    /** @param {Wolf} wolf */
    function drawLists({ numbers }) {
      for (const [coordinate, [at, value]] of numbers.entries()) {
        for (const [index, way] of ways[coordinate].entries()) {
          const button = buttons[coordinate][index];
          const next = numbers.map((it) => it[1]).with(coordinate, way.number);
          button.ariaPressed = `${way.number === value}`;
          button.onclick = () => change({ numbers: next.join(",") });
          const tools = surface(part(button, "canvas"));
          drawWay(tools, [tools.width / 2, tools.height / 2], tools.width, talk.rows, at, way);
        }
      }
    }

    /** @type {StoryExtension["drawPanel"]} */
    function drawPanel(scene, wolf, progress) {
      if (scene.panel.kind === "numbers" && wolf) drawLists(wolf);
      if (scene.panel.kind !== "map") return;
      const canvas = part(element, ".map");
      const tools = surface(canvas);
      const map = layOutMap(tools, primer);
      drawFitnessMap(tools, map, wolves, progress < 1 ? null : wolf);
      drawPackOnMap(tools, map, talk.story, scene, progress);
      canvas.onclick = ({ offsetX, offsetY }) => {
        const chosen = map.wolfAt(offsetX, offsetY);
        if (chosen) change({ numbers: numbersOf(chosen), wolf: "" });
      };
    }

    const settings = "gwo · one guess · no preprocessing";
    return [
      ...storyFrames(element, talk, change, { adjust, drawPanel }),
      ...storyFrames(element, { ...talk, settings, story: repair }, change),
    ];
  }
  return { name: "2 Board", section: ".lane", frames };
}
