// The second chapter: the thesis on a small board, with a wolf to turn by hand, and then repair.

/** @param {Primer} primer @returns {Chapter} */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function primerChapter({ talk, wolves, repair }) {
  const rowOf = (/** @type {Wolf} */ wolf) => wolf.numbers.map(([, value]) => value);
  const lowest = Math.min(...wolves.map(([wolf]) => wolf.fitness ?? Infinity));

  /** @type {Chapter["frames"]} */
  function frames(element, change) {
    const dials = wolves[0][0].numbers.map(() => document.createElement("button"));
    part(element, ".dials").prepend(...dials);
    setTexts(element, {
      ".dials p": `There are ${wolves.length} rows of numbers here. The best has a fitness of ${lowest}.`,
    });

    /** @type {(scene: Scene, view: View) => Scene} */
    function turned(scene, view) {
      if (!scene.is_turnable || !scene.wolf) return scene;
      const find = (/** @type {string} */ row) => wolves.find(([it]) => `${rowOf(it)}` === row);
      const [wolf, note] = find(view.numbers) ?? find(`${rowOf(scene.wolf)}`) ?? wolves[0];
      for (const [place, [, value, meaning]] of wolf.numbers.entries()) {
        const values = [...new Set(wolves.map(([other]) => rowOf(other)[place]))];
        const row = rowOf(wolf);
        row[place] = values[(values.indexOf(value) + 1) % values.length];
        dials[place].textContent = `${COORDINATE_NAMES[place]} = ${value}: ${meaning}`;
        dials[place].onclick = () => change({ numbers: `${row}` });
      }
      return { ...scene, wolf, note };
    }
    const settings = "gwo · one guess · no preprocessing";
    return [
      ...storyFrames(element, talk, change, turned),
      ...storyFrames(element, { ...talk, settings, story: repair }, change),
    ];
  }
  return { name: "2 Board", section: ".lane", frames };
}
