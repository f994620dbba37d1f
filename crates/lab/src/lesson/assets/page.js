// The main script of the lesson's page.
//
// All of the page's state is a set of keys and values, which is kept after the `#` in the URL. The
// page is drawn from that state alone, so a bookmark or the Back button restores everything. Some
// keys say which chapter and frame the player (the slide show in player.js) shows. Others name a
// board and the solver's settings. When those change, the page asks the server to run that search,
// and receives a "talk", whose scenes become the third chapter.

// The block keeps these names out of the scope that all the scripts share.
{
  /** The largest request that the server accepts. */
  const MAX_BYTES = 1 << 20;
  /** The least time between two updates of the URL, because browsers limit their rate. */
  const URL_UPDATE_MS = 350;
  const SEARCH_CHAPTER_NAME = "3 Hunt";
  const find = (/** @type {string} */ selector) => findElement(document, selector);

  /** @type {PageData} */
  const data = JSON.parse(find("#data").textContent ?? "");
  /** @type {Chapter} */
  const firstChapter = { name: "1 Method", section: ".method", frames: methodFrames };
  const secondChapter = primerChapter(data.primer);
  const lastChapter = raceChapter(data.race);
  const player = createPlayer(find("#host"), data.html, change, {});
  const fillSettings = settingsForm(
    document.forms[0],
    find("#choose"),
    data.lessonSettings,
    changeSearch,
  );

  /** @type {View} */
  let state = {};
  /**
   * The search that the third chapter shows. The first `render` replaces this placeholder.
   * @type {ShownSearch}
   */
  let search = { key: "", chapter: firstChapter };
  /** The timer that runs while the next update of the URL has to wait, or 0. */
  let urlTimer = 0;

  /**
   * Returns the board and the settings of a view, as the JSON that requests its search.
   * @param {View} view
   */
  function requestOf(view) {
    const keys = data.requestKeys.filter((key) => view[key]);
    return JSON.stringify(Object.fromEntries(keys.map((key) => [key, view[key]])));
  }

  const stateAsHash = () => `#${new URLSearchParams(state)}`;

  /** Takes the state from the URL. If that names no board, the page's built-in search is shown. */
  function readUrl() {
    clearTimeout(urlTimer);
    urlTimer = 0;
    const fromUrl = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const namesABoard = fromUrl.board || fromUrl.level;
    state = namesABoard ? fromUrl : { ...data.talk.request, ...fromUrl };
    render();
  }

  /**
   * Merges `patch` into the state, and redraws the page. An empty value removes its key. Only a
   * change of the search adds an entry to the browser's history.
   * @param {View} patch
   */
  function change(patch) {
    const entries = Object.entries({ ...state, ...patch }).filter(([, value]) => value);
    const next = Object.fromEntries(entries);
    if (requestOf(next) !== requestOf(state)) {
      // The current entry may be waiting for an update, so bring it up to date before leaving it.
      history.replaceState(null, "", stateAsHash());
      state = next;
      history.pushState(null, "", stateAsHash());
    } else {
      state = next;
      writeUrl();
    }
    render();
  }

  /** Writes the state into the URL. If the URL was updated just before, the write is delayed. */
  function writeUrl() {
    if (urlTimer || location.hash === stateAsHash()) return;
    history.replaceState(null, "", stateAsHash());
    urlTimer = setTimeout(() => {
      urlTimer = 0;
      writeUrl();
    }, URL_UPDATE_MS);
  }

  /**
   * Changes the board or the settings, and goes to the start of the new search.
   * @param {View} patch
   */
  function changeSearch(patch) {
    change({ ...CLEAR_FRAME_KEYS, chapter: "3", frame: "1", ...patch });
  }

  /** Draws the whole page from the state. */
  function render() {
    if (search.key !== requestOf(state)) startSearch();
    const theme = state.theme === "light" ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    find("#host").dataset.theme = theme;
    setTexts(document, {
      "#theme": theme === "light" ? "Dark" : "Light",
      "#commands": search.talk?.command ?? "",
    });
    fillSettings(state, search.talk);
    player.render([firstChapter, secondChapter, search.chapter, lastChapter], state);
  }

  /**
   * Switches to the search that the state names, and requests it unless it is the built-in one. Any
   * earlier request is cancelled, so that a late response cannot replace this search.
   */
  function startSearch() {
    search.pending?.abort();
    showMessage("");
    const key = requestOf(state);
    if (key === requestOf(data.talk.request)) {
      search = finishedSearch(key, data.talk);
      return;
    }
    const pending = new AbortController();
    search = { key, pending, chapter: noticeChapter("Solving…", "") };
    fetchSearch(key, pending.signal);
  }

  /**
   * Requests a search from the server, and shows it or the error, unless it is cancelled first.
   * @param {string} key the request, as JSON
   * @param {AbortSignal} signal
   */
  async function fetchSearch(key, signal) {
    try {
      const talk = await post("hunt", new Blob([key]), signal);
      if (signal.aborted) return;
      search = finishedSearch(key, talk);
    } catch (error) {
      if (signal.aborted) return;
      const apology = `Sorry: ${/** @type {Error} */ (error).message}`;
      search = { key, chapter: noticeChapter("There is no search to show", apology) };
      showMessage(apology);
    }
    render();
  }

  /** @type {(key: string, talk: Talk) => ShownSearch} */
  function finishedSearch(key, talk) {
    return { key, talk, chapter: storyChapter(SEARCH_CHAPTER_NAME, talk) };
  }

  /**
   * Returns a chapter with one frame of text, to show while there is no search.
   * @type {(title: string, say: string) => Chapter}
   */
  function noticeChapter(title, say) {
    return {
      name: SEARCH_CHAPTER_NAME,
      section: ".notice",
      frames: (element) => [
        { seconds: 0, draw: () => setTexts(element, { h2: title, ".say": say }) },
      ],
    };
  }

  /**
   * Shows a message in a box over the page. An empty message hides the box.
   * @param {string} message
   */
  function showMessage(message) {
    setTexts(document, { "#status": message });
  }

  /**
   * Sends a request to the demo's server, and returns its JSON. Any failure throws an error whose
   * message is meant for the reader.
   * @param {string} path
   * @param {Blob} body
   * @param {AbortSignal} signal
   */
  async function post(path, body, signal) {
    // A page that was saved as a file has no server, and therefore hides its Settings button.
    if (find("#settings").hidden) {
      throw new Error("this file holds only one search. Run `lightup-bot demo` to see others");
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
  function setSettingsOpen(isOpen) {
    find("nav").hidden = !isOpen;
    find("#settings").ariaExpanded = `${isOpen}`;
  }

  /**
   * Shows the search on a board that the reader has entered in the editor.
   * @param {ReadBoard} entered
   */
  function useBoard({ board, title, warnings }) {
    // Closing the editor has focused its button, which would capture the Space key.
    find("#edit").blur();
    changeSearch({ board, title, level: "", id: "" });
    showMessage(warnings.map((warning) => `Warning: ${warning}.`).join(" "));
  }

  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#editor"));
  const openEditor = boardEditor(dialog, (file, signal) => post("read", file, signal), useBoard);
  find("#edit").onclick = () => openEditor((search.talk ?? data.talk).rows);
  find("#level").onchange = () => {
    const randomId = `${Math.ceil(Math.random() * 1e6)}`;
    changeSearch({ level: find("#level").value, id: randomId, board: "", title: "" });
    find("#level").value = "";
  };
  find("#settings").onclick = () => setSettingsOpen(Boolean(find("nav").hidden));
  find("#theme").onclick = () => change({ theme: state.theme === "light" ? "" : "light" });

  // A clicked button gives up the focus, so that Space plays the lesson and does not press it
  // again.
  addEventListener("pointerup", ({ target }) => {
    if (target instanceof HTMLButtonElement && !dialog.open) target.blur();
  });
  addEventListener("pointerdown", () => showMessage(""));
  // Escape dismisses the message if there is one, and otherwise closes the settings.
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || dialog.open) return;
    if (find("#status").textContent) showMessage("");
    else setSettingsOpen(false);
  });
  addEventListener("popstate", readUrl);
  readUrl();
}
