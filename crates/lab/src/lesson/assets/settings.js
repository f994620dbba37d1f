// The form in which the reader changes the solver's settings.
//
// The settings are keys of the page's state, which is called the view. An empty value removes a
// key, so that the setting has its default. The seed may also be a word: "typical" asks the server
// for a seed of median speed, and "picked" asks it for the best search of the solver `thesis` to
// watch. The server responds with a "talk", which says what settings it used.

/**
 * Sets up the form, and returns a function that fills it from a view and that view's talk.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} findButton the button that asks for a search that is worth watching
 * @param {View} lessonSettings the lesson's defaults for every solver except `thesis`
 * @param {(patch: View) => void} changeSearch
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function settingsForm(form, findButton, lessonSettings, changeSearch) {
  /** These settings let the server pick the population, the epochs and the seed for `thesis`. */
  const THESIS_SETTINGS = {
    seed: "picked",
    population: "",
    epochs: "",
    preprocess: "",
    step: "",
    repair: "",
  };
  const inputs = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  /** The fields in which the reader has typed a value, and has not confirmed it yet. */
  const beingEdited = new Set();
  let currentSolver = "";
  /**
   * The settings that the server has picked. They are sent along when the reader changes another
   * field, so that they do not change too.
   * @type {View}
   */
  let picked = {};

  /**
   * Returns the change of settings for switching to `solver`. `thesis` needs other settings than
   * the rest, so they are replaced when switching to it or from it.
   * @param {string} solver
   * @returns {View}
   */
  function settingsForSolver(solver) {
    if (solver === "thesis") return { ...THESIS_SETTINGS, solver };
    if (currentSolver === "thesis") return { epochs: "", ...lessonSettings, solver };
    return { solver };
  }

  /**
   * Requests the search with the new value of one field.
   * @param {HTMLInputElement} input
   */
  function submitField(input) {
    beingEdited.delete(input);
    if (input.name === "solver") {
      changeSearch(settingsForSolver(input.value));
    } else if (input.type === "checkbox") {
      changeSearch({ ...picked, [input.name]: input.checked ? "on" : "off" });
    } else {
      changeSearch({ ...picked, [input.name]: input.value });
    }
  }

  /**
   * Shows the view's settings in the form. `talk` is undefined until the server has responded.
   * @param {View} view
   * @param {Talk | undefined} talk
   */
  function fill(view, talk) {
    currentSolver = view.solver;
    picked = {};
    if (talk && view.seed === "picked") {
      const { population, epochs, request } = talk;
      picked = { population: `${population}`, epochs: `${epochs}`, preprocess: request.preprocess };
    }

    const values = { ...view, ...picked };
    for (const input of inputs) {
      if (beingEdited.has(input)) continue;
      input.value = values[input.name] ?? input.dataset.usual ?? "";
      input.checked = !["off", "false"].includes(values[input.name]);
    }
    findElement(form, "[name=population]").placeholder = `${talk?.population ?? ""}`;
    findElement(form, "[name=epochs]").placeholder = `${talk?.epochs ?? ""}`;
  }

  for (const input of inputs) {
    input.oninput = () => beingEdited.add(input);
    input.onchange = () => submitField(input);
  }
  findButton.onclick = () =>
    changeSearch(
      currentSolver === "thesis" ? THESIS_SETTINGS : { preprocess: "off", seed: "typical" },
    );
  return fill;
}
