// The page of the lesson. It has one state, which is the address, and is drawn from that alone.

{
  const MAX_BYTES = 1 << 20;
  /** Browsers limit how often the address may change. */
  const ADDRESS_MS = 350;
  const field = (/** @type {string} */ selector) => part(document, selector);
  /** @type {PageData} */
  const {
    talk: first,
    primer,
    race,
    html,
    huntKeys,
    lessonSettings,
  } = JSON.parse(field("#data").textContent ?? "");
  /** @type {Chapter} */
  const method = { name: "1 Method", section: ".method", frames: methodFrames };
  const board = primerChapter(primer);
  const last = raceChapter(race);
  const player = createPlayer(field("#host"), html, change, {});

  /** @type {View} */
  let state = {};
  /** The hunt that the state names. @type {Hunt} */
  let hunt = { key: "", chapter: method };
  let addressTimer = 0;

  /** @param {View} view */
  const requestOf = (view) =>
    Object.fromEntries(huntKeys.filter((key) => view[key]).map((key) => [key, view[key]]));
  const keyOf = (/** @type {View} */ view) => JSON.stringify(requestOf(view));
  const address = () => `#${new URLSearchParams(state)}`;

  function readAddress() {
    clearTimeout(addressTimer);
    addressTimer = 0;
    const keys = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    state = keys.board || keys.level ? keys : { ...first.request, ...keys };
    render();
  }

  /** An empty value takes a key away. Another hunt is a step that Back can undo. @param {View} patch */
  function change(patch) {
    const entries = Object.entries({ ...state, ...patch }).filter(([, value]) => value);
    const next = Object.fromEntries(entries);
    if (keyOf(next) !== keyOf(state)) {
      history.replaceState(null, "", address());
      state = next;
      history.pushState(null, "", address());
    } else {
      state = next;
      writeAddress();
    }
    render();
  }

  /** It writes at once, and then at most once in a while. */
  function writeAddress() {
    if (addressTimer || location.hash === address()) return;
    history.replaceState(null, "", address());
    addressTimer = setTimeout(() => {
      addressTimer = 0;
      writeAddress();
    }, ADDRESS_MS);
  }

  const changeHunt = (/** @type {View} */ patch) =>
    change({ ...LEFT_BEHIND, chapter: "3", frame: "1", ...patch });

  const fillSettings = settingsForm(
    document.forms[0],
    field("#choose"),
    lessonSettings,
    changeHunt,
  );

  function render() {
    if (hunt.key !== keyOf(state)) startHunt();
    const theme = state.theme === "light" ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    field("#host").dataset.theme = theme;
    setTexts(document, {
      "#theme": theme === "light" ? "Dark" : "Light",
      "#commands": hunt.talk?.command ?? "",
    });
    fillSettings(state, hunt.talk);
    player.render([method, board, hunt.chapter, last], state);
  }

  /** Drops the request for the last hunt, so that only an answer that is wanted can arrive. */
  function startHunt() {
    hunt.asking?.abort();
    tell("");
    const key = keyOf(state);
    const show = (/** @type {Talk} */ talk) => {
      hunt = { key, talk, chapter: storyChapter("3 Hunt", talk) };
    };
    if (key === keyOf(first.request)) return show(first);
    const asking = new AbortController();
    hunt = { key, asking, chapter: notice("Solving…", "") };
    ask("hunt", new Blob([key]), asking.signal).then(
      (talk) => {
        if (asking.signal.aborted) return;
        show(talk);
        render();
      },
      (error) => {
        if (asking.signal.aborted) return;
        hunt = { key, chapter: notice("There is no hunt to show", `Sorry: ${error.message}`) };
        tell(`Sorry: ${error.message}`);
        render();
      },
    );
  }

  /** Stands in for the third chapter. @type {(title: string, say: string) => Chapter} */
  const notice = (title, say) => ({
    name: "3 Hunt",
    section: ".notice",
    frames: (element) => [
      { seconds: 0, draw: () => setTexts(element, { h2: title, ".say": say }) },
    ],
  });

  const tell = (/** @type {string} */ message) => setTexts(document, { "#status": message });

  /** @param {string} path @param {Blob} body @param {AbortSignal} signal */
  async function ask(path, body, signal) {
    if (field("#settings").hidden) {
      throw new Error("this file holds only one hunt. `lightup-bot demo` can show any");
    }
    if (body.size > MAX_BYTES) throw new Error("that is over the limit of 1 MiB");
    const headers = { "content-type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body, signal }).catch(() => {
      throw new Error("the demo has stopped; start `lightup-bot demo` again");
    });
    const answer = response.ok ? await response.json() : { error: await response.text() };
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /** @param {boolean} isOpen */
  function showSettings(isOpen) {
    field("nav").hidden = !isOpen;
    field("#settings").ariaExpanded = `${isOpen}`;
  }

  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#editor"));
  const openEditor = boardEditor(
    dialog,
    (file, signal) => ask("read", file, signal),
    ({ board, title, warnings }) => {
      // The dialog has handed the focus back to its button, which would take the Space key.
      field("#edit").blur();
      changeHunt({ board, title, level: "", id: "" });
      tell(warnings.map((warning) => `Warning: ${warning}.`).join(" "));
    },
  );
  field("#edit").onclick = () => openEditor((hunt.talk ?? first).rows);
  field("#level").onchange = () => {
    const id = `${Math.ceil(Math.random() * 1e6)}`;
    changeHunt({ level: field("#level").value, id, board: "", title: "" });
    field("#level").value = "";
  };
  field("#settings").onclick = () => showSettings(Boolean(field("nav").hidden));
  field("#theme").onclick = () => change({ theme: state.theme === "light" ? "" : "light" });
  // After a click, Space plays the lesson and does not press the button again.
  addEventListener("pointerup", ({ target }) => {
    if (target instanceof HTMLButtonElement && !dialog.open) target.blur();
  });
  addEventListener("pointerdown", () => tell(""));
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || dialog.open) return;
    if (!field("#status").textContent) showSettings(false);
    tell("");
  });
  addEventListener("popstate", readAddress);
  readAddress();
}
