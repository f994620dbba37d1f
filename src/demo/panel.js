// The demo's panel: the phase, the sentence, the pack's figures, the curve and the buttons.

/** @param {DemoState} state */
// biome-ignore lint/correctness/noUnusedVariables: stage.js calls it
function demoPanel(state) {
  const part = (/** @type {string} */ id) =>
    /** @type {HTMLElement} */ (state.panel.getElementById(id));
  const write = (/** @type {string} */ id, /** @type {string} */ text) =>
    part(id).replaceChildren(text);
  const number = (/** @type {number} */ value) =>
    value.toLocaleString("en-US", { maximumFractionDigits: 1 });

  /** The alpha's fitness against the guesses made, as far as the hunt has come. @param {number} points */
  function drawCurve(points) {
    const [wide, tall] = [300, 70];
    const guesses = Math.max(1, ...state.curve.map((point) => point.evaluations));
    const worst = Math.max(1, ...state.curve.map((point) => point.fitness));
    // A long hunt gains most in its first epochs, which a linear axis would squeeze into a line.
    const first = state.curve[0].evaluations;
    const isLong = guesses > 100 * first;
    const along = (/** @type {number} */ made) =>
      isLong ? Math.log(made / first) / Math.log(guesses / first) : made / guesses;
    const place = (/** @type {CurvePoint} */ point) =>
      `${wide * along(point.evaluations)} ${tall * (1 - point.fitness / worst)}`;
    const shown = state.curve.slice(0, points);
    // A line of no length shows as a dot, for a pack that lasted one epoch.
    part("curve").setAttribute(
      "d",
      shown.map((point) => (point.fresh ? `M${place(point)}h0` : `L${place(point)}`)).join(""),
    );
    part("jumps").setAttribute("d", `M${shown.map(place).join("L")}`);
    part("tip").setAttribute(
      "d",
      shown
        .slice(-1)
        .map((point) => `M${place(point)}h0`)
        .join(""),
    );
    write("worst", number(worst));
    write(
      "guesses",
      `${number(guesses)} ${guesses === 1 ? "guess" : "guesses"}${isLong ? " (log scale)" : ""}`,
    );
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
        state.controls.push("step");
      });
      part("skip").addEventListener("click", () => state.controls.push("skip"));
    },

    /** @param {Scene} scene @param {[string, string]} explained */
    draw(scene, [title, sentence]) {
      part("panel").dataset.phase = scene.phase;
      for (const step of part("steps").children) {
        step.toggleAttribute(
          "aria-current",
          /** @type {HTMLElement} */ (step).dataset.phase === scene.phase,
        );
      }
      for (const rule of part("rules").children) {
        rule.toggleAttribute(
          "aria-current",
          /** @type {HTMLElement} */ (rule).dataset.rule === scene.rule,
        );
      }
      write("title", title);
      write("sentence", sentence);
      write("say", scene.say);
      // A flag must not break across lines.
      part("note").replaceChildren(
        ...(scene.note ?? "")
          .split(/(--[a-z-]+(?: gwo| thesis)?)/)
          .filter(Boolean)
          .map((text) =>
            text.startsWith("--")
              ? Object.assign(document.createElement("code"), { textContent: text })
              : text,
          ),
      );

      const { pack } = scene;
      part("panel").classList.toggle("hunting", Boolean(pack));
      if (state.curve.length && (pack || scene.phase === "verdict")) {
        part("panel").classList.add("hunted");
        drawCurve(pack?.points ?? Infinity);
      }
      if (!pack) return;
      write("epoch", number(pack.epoch));
      for (const [rank, wolf] of ["alpha", "beta", "delta"].entries()) {
        write(wolf, rank < pack.leaders.length ? number(pack.leaders[rank]) : "–");
      }
    },
  };
}
