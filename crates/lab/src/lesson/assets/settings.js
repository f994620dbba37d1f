// The form with the solver's settings.

/**
 * Returns what fills the form for a view and for its hunt, once that is known.
 * @param {HTMLFormElement} form @param {HTMLElement} findButton
 * @param {View} lessonSettings those that suit every solver but `thesis`
 * @param {(patch: View) => void} changeHunt
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function settingsForm(form, findButton, lessonSettings, changeHunt) {
  /** With these, the server picks a pack and a seed for `thesis`. */
  const FOR_THESIS = {
    seed: "picked",
    population: "",
    epochs: "",
    preprocess: "",
    step: "",
    repair: "",
  };
  const inputs = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  let solver = "";
  /** What the server has picked. It stays as it is when the reader changes another field. @type {View} */
  let picked = {};

  /** @param {string} next @returns {View} */
  function forSolver(next) {
    if (next === "thesis") return { ...FOR_THESIS, solver: next };
    if (solver === "thesis") return { epochs: "", ...lessonSettings, solver: next };
    return { solver: next };
  }

  for (const input of inputs) {
    input.oninput = () => Object.assign(input.dataset, { typed: "yes" });
    input.onchange = () => {
      delete input.dataset.typed;
      const isOn = input.checked ? "on" : "off";
      const value = input.type === "checkbox" ? isOn : input.value;
      changeHunt(input.name === "solver" ? forSolver(value) : { ...picked, [input.name]: value });
    };
  }
  findButton.onclick = () =>
    changeHunt(solver === "thesis" ? FOR_THESIS : { preprocess: "off", seed: "typical" });

  return (/** @type {View} */ view, /** @type {Talk | undefined} */ talk) => {
    solver = view.solver;
    picked = {};
    if (talk && view.seed === "picked") {
      const [population, epochs] = talk.size.map(String);
      picked = { population, epochs, preprocess: talk.request.preprocess };
    }
    const values = { ...view, ...picked };
    // A field into which something has been typed is left to the reader.
    for (const input of inputs.filter((input) => !input.dataset.typed)) {
      input.value = values[input.name] ?? input.dataset.usual ?? "";
      input.checked = !["off", "false"].includes(values[input.name]);
    }
    part(form, "[name=population]").placeholder = `${talk?.size[0] ?? ""}`;
    part(form, "[name=epochs]").placeholder = `${talk?.size[1] ?? ""}`;
  };
}
