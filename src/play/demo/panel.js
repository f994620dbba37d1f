// The demo's panel: the phase, the sentence, the pack's figures, the curve and the buttons.
/* exported demoPanel */

/** @param {DemoState} state */
function demoPanel(state) {
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (state.panel.getElementById(id));
  const write = (/** @type {string} */ id, /** @type {string} */ text) => part(id).replaceChildren(text);
  const number = (/** @type {number} */ value) => value.toLocaleString("en-US", { maximumFractionDigits: 1 });

  /** The alpha's fitness against the guesses made, as far as the hunt has come. @param {number} points */
  function drawCurve(points) {
    const [wide, tall] = [300, 70];
    const guesses = Math.max(1, ...state.curve.map((point) => point.evaluations));
    const worst = Math.max(1, ...state.curve.map((point) => point.fitness));
    const place = (/** @type {CurvePoint} */ point) => `${(wide * point.evaluations) / guesses} ${tall * (1 - point.fitness / worst)}`;
    const shown = state.curve.slice(0, points);
    // A line of no length shows as a dot, for a pack that lasted one epoch.
    part("curve").setAttribute("d", shown.map((point) => (point.fresh ? `M${place(point)}h0` : `L${place(point)}`)).join(""));
    part("tip").setAttribute("d", shown.slice(-1).map((point) => `M${place(point)}h0`).join(""));
    write("worst", number(worst));
    write("guesses", `${number(guesses)} ${guesses === 1 ? "guess" : "guesses"}`);
  }

  /** @param {boolean} paused */
  function pause(paused) {
    state.paused = paused;
    write("pause", paused ? "Play" : "Pause");
  }

  return {
    listen() {
      part("pause").addEventListener("click", () => pause(!state.paused));
      part("step").addEventListener("click", () => {
        pause(true);
        state.orders.push("step");
      });
      part("skip").addEventListener("click", () => state.orders.push("skip"));
    },

    /** @param {Scene} scene @param {[string, string]} explained */
    draw(scene, [title, sentence]) {
      part("panel").dataset.phase = scene.phase;
      for (const step of part("steps").children) {
        step.toggleAttribute("aria-current", /** @type {HTMLElement} */ (step).dataset.phase === scene.phase);
      }
      write("title", title);
      write("sentence", sentence);
      write("say", scene.say);
      // A flag must not break across lines.
      part("note").replaceChildren(...(scene.note ?? "").split(/(--[a-z-]+(?: gwo| thesis)?)/).filter(Boolean).map((text) =>
        (text.startsWith("--") ? Object.assign(document.createElement("code"), { textContent: text }) : text)));

      const { pack } = scene;
      part("panel").classList.toggle("hunting", Boolean(pack));
      if (!pack) return;
      part("panel").classList.add("hunted");
      write("epoch", number(pack.epoch));
      ["alpha", "beta", "delta"].forEach((wolf, rank) => write(wolf, rank < pack.leaders.length ? number(pack.leaders[rank]) : "–"));
      drawCurve(pack.points);
    },
  };
}
