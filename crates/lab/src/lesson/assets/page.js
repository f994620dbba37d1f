// The page of the lesson: its address, its theme, and the hunts that it asks the server for.

{
  const MAX_BYTES = 1 << 20;
  /** The first chapter that shows the board and the settings that were picked. */
  const HUNT = 2;
  const field = (/** @type {string} */ selector, /** @type {ParentNode} */ parent = document) =>
    part(parent, selector);
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#editor"));
  const forms = [...document.forms];
  /** @type {PageData} */
  let { talk, primer, html } = JSON.parse(field("#data").textContent ?? "");
  /** @type {ReturnType<typeof createPlayer> | undefined} */
  let player;
  /** Counts the requests, so that a late answer does not replace a newer one. */
  let latest = 0;
  let place = { chapter: 0, step: 0 };
  let addressTimer = 0;

  /** The board and both lanes' settings, as they stand in the address. @param {Talk} shown */
  function huntKeys(shown) {
    const lanes = shown.lanes.flatMap(({ settings }, lane) =>
      Object.entries(settings).map(([name, value]) => [
        `${lane ? "rival-" : ""}${name}`,
        `${value ?? ""}`,
      ]),
    );
    return [["board", shown.board], ...lanes];
  }

  /** Browsers limit how often the address may change, so it waits for a quiet moment. */
  function writeAddress() {
    const theme = document.documentElement.dataset.theme ?? "";
    const keys = [
      ["chapter", `${place.chapter + 1}`],
      ["frame", `${place.step + 1}`],
      ["theme", theme],
      ...huntKeys(talk),
    ];
    clearTimeout(addressTimer);
    addressTimer = setTimeout(
      () => history.replaceState(null, "", `#${new URLSearchParams(keys)}`),
      200,
    );
  }

  function readAddress() {
    const keys = new URLSearchParams(location.hash.slice(1));
    const number = (/** @type {string} */ name) =>
      Math.max(0, Math.floor(Number(keys.get(name)) - 1) || 0);
    const wanted = { chapter: number("chapter"), step: number("frame") };
    setTheme(keys.get("theme") === "light" ? "light" : "dark");
    show(talk, wanted);
    if (huntKeys(talk).every(([name, value]) => (keys.get(name) ?? value) === value)) return;
    if (field("#settings").hidden) {
      field("#status").textContent =
        "This file holds another hunt than the address names. `lightup-bot demo` can show any.";
      return;
    }
    for (const [lane, form] of forms.entries()) {
      for (const input of form.querySelectorAll("[name]")) {
        const value = keys.get(`${lane ? "rival-" : ""}${input.getAttribute("name")}`);
        if (value !== null) Object.assign(input, { value, checked: value === "true" });
      }
    }
    const board = keys.get("board") ?? talk.board;
    load(
      { title: board === talk.board ? talk.title : "The board in the address", board },
      { at: wanted },
    );
  }

  /** @param {string} theme */
  function setTheme(theme) {
    document.documentElement.dataset.theme = theme;
    field("#host").dataset.theme = theme;
    field("#theme").textContent = theme === "light" ? "Dark" : "Light";
  }

  /** @param {Talk} next @param {typeof place} at */
  function show(next, at) {
    talk = next;
    for (const [lane, form] of forms.entries()) {
      const { settings, size } = talk.lanes[lane];
      for (const [name, value] of Object.entries(settings)) {
        Object.assign(field(`[name=${name}]`, form), { value: value ?? "", checked: value });
      }
      field("[name=population]", form).placeholder = `${size[0]}`;
      field("[name=epochs]", form).placeholder = `${size[1]}`;
    }
    field("#commands").textContent = talk.lanes[0].command;
    /** @type {Chapter[]} */
    const chapters = [
      { name: "1 Method", section: ".method", frames: methodFrames },
      storyChapter("2 Board", primer),
      storyChapter("3 Hunt", talk),
      { name: "4 Race", section: ".race", frames: (element) => raceFrames(element, talk) },
    ];
    player?.close();
    player = createPlayer(field("#host"), html, chapters, {
      onSeek(chapter, step) {
        place = { chapter, step };
        writeAddress();
      },
    });
    player.open(at.chapter, at.step);
  }

  /** @param {HTMLFormElement} form @returns {LaneSettings} */
  function settingsOf(form) {
    const named = (/** @type {string} */ name) => field(`[name=${name}]`, form);
    const number = (/** @type {string} */ name) =>
      named(name).value ? Math.max(0, Math.min(1e9, Math.round(named(name).valueAsNumber))) : null;
    return {
      solver: named("solver").value,
      step: named("step").value,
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

  /** Shows a board's hunts, with the settings of the forms. */
  async function load(
    /** @type {Promise<Talk> | { title: string, board: string }} */ source,
    { typical = false, at = { chapter: Math.max(HUNT, place.chapter), step: 0 } } = {},
  ) {
    const request = ++latest;
    const status = dialog.open ? field("#problem") : field("#status");
    status.textContent = "Solving…";
    try {
      const {
        title,
        board,
        warnings = [],
      } = /** @type {Talk & { warnings?: string[] }} */ (await source);
      const next = await ask("hunt", { title, board, lanes: forms.map(settingsOf), typical });
      if (request !== latest) return;
      dialog.close();
      show(next, at);
      status.textContent = "";
      field("#status").textContent = warnings.map((warning) => `Warning: ${warning}.`).join(" ");
      // The keys go back to the player, unless the presenter is tabbing through the fields.
      if (!isTabbing) /** @type {HTMLElement?} */ (document.activeElement)?.blur();
    } catch (error) {
      if (request === latest) status.textContent = `Sorry: ${/** @type {Error} */ (error).message}`;
    }
  }
  /** A new board gets a typical seed of its own, if the last one had. */
  const loadBoard = (/** @type {Promise<Talk>} */ board) =>
    load(board, { typical: Boolean(talk.note) });

  let isTabbing = false;
  addEventListener("keydown", ({ key }) => {
    isTabbing = key === "Tab" || (isTabbing && key !== "Enter");
  });
  addEventListener("pointerdown", () => {
    isTabbing = false;
    field("#status").textContent = "";
  });
  addEventListener("hashchange", readAddress);
  for (const form of forms) form.onchange = () => load(talk);
  field("#choose").onclick = () => load(talk, { typical: true });
  field("#level").onchange = () => {
    loadBoard(ask("deal", field("#level").value));
    field("#level").value = "";
  };
  field("#settings").onclick = () => {
    field("nav").hidden = !field("nav").hidden;
  };
  field("#theme").onclick = () => {
    setTheme(document.documentElement.dataset.theme === "light" ? "dark" : "light");
    player?.draw();
  };
  const openEditor = boardEditor(dialog, (file) => loadBoard(ask("read", file)));
  field("#edit").onclick = () => openEditor(talk.rows);

  readAddress();
}
