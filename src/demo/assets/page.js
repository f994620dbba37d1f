// The page of `lightup-bot demo`: it asks the server for the board and the hunts that are picked.

{
  const MAX_BYTES = 1 << 20;
  const field = (/** @type {string} */ selector, /** @type {ParentNode} */ parent = document) =>
    /** @type {HTMLInputElement} */ (parent.querySelector(selector));
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  const forms = [...document.forms];
  /** @type {{ talk: Talk, html: string }} */
  let { talk, html } = JSON.parse(field("#data").textContent ?? "");
  /** @type {ReturnType<typeof createPlayer> | undefined} */
  let player;
  /** Counts the requests, so that a late answer does not replace a newer one. */
  let latest = 0;

  /** @param {Talk} next */
  function show(next) {
    talk = next;
    field("#race").checked = talk.lanes.length > 1;
    for (const [index, form] of forms.entries()) {
      const { settings, size } = talk.lanes[index] ?? talk.lanes[0];
      form.hidden = !talk.lanes[index];
      // A race starts against the control, with all else the same.
      const values = form.hidden ? { ...settings, solver: "random" } : settings;
      for (const [name, value] of Object.entries(values)) {
        Object.assign(field(`[name=${name}]`, form), { value: value ?? "", checked: value });
      }
      field("[name=population]", form).placeholder = `${size[0]}`;
      field("[name=epochs]", form).placeholder = `${size[1]}`;
    }
    field("#commands").replaceChildren(
      ...talk.lanes.map(({ command }) =>
        Object.assign(document.createElement("code"), { textContent: command }),
      ),
    );
    player?.close();
    player = createPlayer(field("#host"), html, talk, {});
  }

  /** @param {HTMLFormElement} form @returns {Settings} */
  function settingsOf(form) {
    const named = (/** @type {string} */ name) => field(`[name=${name}]`, form);
    const number = (/** @type {string} */ name) =>
      named(name).value ? Math.max(0, Math.min(1e9, Math.round(named(name).valueAsNumber))) : null;
    return {
      solver: named("solver").value,
      population: number("population"),
      epochs: number("epochs"),
      seed: named("seed").value,
      preprocess: named("preprocess").checked,
      repair: named("repair").checked,
    };
  }

  /** @param {string} path @param {unknown} request */
  async function ask(path, request) {
    const body = request instanceof Blob ? request : new Blob([JSON.stringify(request)]);
    if (body.size > MAX_BYTES) throw new Error("that is over the limit of 1 MiB");
    const headers = { "content-type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
      throw new Error("the demo has stopped; start `lightup-bot demo` again");
    });
    const answer = response.ok ? await response.json() : { error: await response.text() };
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /** Shows a board's hunts, by the toolbar's settings or by those that the demo chooses. */
  async function load(/** @type {Promise<Talk> | Talk} */ source, { chooses = false } = {}) {
    const [request, isRace] = [++latest, field("#race").checked];
    const status = dialog.open ? field("#problem") : field("#status");
    status.textContent = "Solving…";
    try {
      const { title, board } = await source;
      const lanes = chooses ? [] : forms.slice(0, isRace ? 2 : 1).map(settingsOf);
      const next = await ask("hunt", { title, board, lanes });
      if (request !== latest) return;
      const isSameBoard = next.board === talk.board;
      dialog.close();
      show(next);
      if (isSameBoard) player?.seekHunt();
      status.textContent = "";
      // The keys go back to the player, unless the presenter is tabbing through the fields.
      if (!isTabbing) /** @type {HTMLElement?} */ (document.activeElement)?.blur();
    } catch (error) {
      if (request === latest) status.textContent = `Sorry: ${/** @type {Error} */ (error).message}`;
    }
  }
  /** A new board gets a new choice of settings, if the last were the demo's own. */
  const loadBoard = (/** @type {Promise<Talk>} */ board) =>
    load(board, { chooses: Boolean(talk.note) && !field("#race").checked });

  let isTabbing = false;
  addEventListener("keydown", ({ key }) => {
    isTabbing = key === "Tab" || (isTabbing && key !== "Enter");
  });
  addEventListener("pointerdown", () => {
    isTabbing = false;
    field("#status").textContent = "";
  });
  for (const form of forms) form.onchange = () => load(talk);
  field("#race").onchange = () => load(talk);
  field("#choose").onclick = () => load(talk, { chooses: true });
  field("#level").onchange = () => {
    loadBoard(ask("deal", field("#level").value));
    field("#level").value = "";
  };

  const [text, canvas] = [field("textarea"), part(dialog, "canvas")];
  let rows = talk.rows;
  /** Shows rows on the drawing and in the text. @param {string[]} next */
  function edit(next) {
    rows = next;
    text.value = rows.join("\n");
    return drawBoard(canvas, rows, { lamps: [] });
  }
  field("#edit").onclick = () => {
    field("#problem").textContent = "";
    dialog.showModal();
    edit(talk.rows);
    text.select();
  };
  field("#clear").onclick = () => {
    const side = (/** @type {string} */ id) =>
      Math.min(100, Math.max(1, field(id).valueAsNumber || 7));
    edit(Array.from({ length: side("#height") }, () => ".".repeat(side("#width"))));
  };
  canvas.onclick = ({ clientX, clientY }) => {
    const where = edit(rows);
    const [[x, y], side] = [where([0, 0]), where([0, 1])[0] - where([0, 0])[0]];
    const [row, col] = [clientY - y, clientX - x].map((far) => Math.round(far / side));
    const next = (/** @type {string} */ cell, /** @type {number} */ at) =>
      at === col ? "#01234."[".#01234".indexOf(cell)] : cell;
    edit(rows.map((cells, at) => (at === row ? [...cells].map(next).join("") : cells)));
  };
  field("#use").onclick = () => loadBoard(ask("read", new Blob([text.value])));
  field("#file").onchange = () => {
    for (const file of field("#file").files ?? []) loadBoard(ask("read", file));
    field("#file").value = "";
  };
  field("#cancel").onclick = () => dialog.close();

  show(talk);
}
