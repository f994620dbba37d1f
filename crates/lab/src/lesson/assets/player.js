// The player: a cursor over the frames of some chapters, and the presenter's controls.

/** @param {HTMLElement} host @param {string} html @param {Chapter[]} chapters @param {PlayerMode} mode */
// biome-ignore lint/correctness/noUnusedVariables: page.js and stage.js call it
function createPlayer(host, html, chapters, { speed = 1, driven = false, still = false, onSeek }) {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  root.innerHTML = html;
  const player = part(root, "#player");
  player.classList.toggle("still", still);
  const templates = /** @type {HTMLTemplateElement} */ (root.querySelector("template")).content;
  /** @type {(selector: string) => HTMLElement} */
  const copy = (selector) =>
    /** @type {HTMLElement} */ (document.importNode(part(templates, selector), true));
  let cursor = 0;
  let playing = driven;
  let timer = 0;

  /** @type {(Frame & { chapter: number })[]} */
  const frames = [];
  const parts = chapters.map(({ name, section, frames: makeFrames }, chapter) => {
    const start = frames.length;
    const element = copy(section);
    const mark = copy(".mark");
    part(root, "footer").before(element);
    part(root, "#timeline").append(mark);
    const own = makeFrames(element, (frame) => pauseAt(start + frame));
    frames.push(...own.map((frame) => ({ ...frame, chapter })));
    /** The frames that are shown without being asked for. */
    const usual = [...own.keys()]
      .filter((frame) => !own[frame].detail)
      .map((frame) => start + frame);
    const slider = part(mark, "input");
    slider.max = `${usual.length - 1}`;
    slider.oninput = () => pauseAt(usual[slider.valueAsNumber]);
    Object.assign(part(mark, "button"), {
      textContent: name,
      hidden: !name,
      onclick: () => pauseAt(start),
    });
    return { start, length: own.length, element, mark, slider, usual };
  });
  const moves = [...frames.keys()].filter(
    (index) => frames[index].tells && frames[index].tells !== frames[index - 1].tells,
  );

  function draw() {
    const frame = frames[cursor];
    playing &&= driven || cursor < frames.length - 1;
    player.dataset.phase = frame.phase;
    for (const [chapter, { element, mark, slider, usual }] of parts.entries()) {
      element.hidden = chapter !== frame.chapter;
      mark.classList.toggle("current", chapter === frame.chapter);
      slider.value = `${usual.filter((index) => index < cursor).length}`;
    }
    part(root, "#play").textContent = playing ? "Pause" : "Play";
    part(root, "#speed").textContent = `${Number(speed.toFixed(2))}×`;
    frame.draw();
    onSeek?.(frame.chapter, cursor - parts[frame.chapter].start);
    clearTimeout(timer);
    if (playing && !driven) timer = setTimeout(() => step(1), (1000 * frame.seconds) / speed);
  }

  /** @param {number} index */
  function seek(index) {
    cursor = Math.max(0, Math.min(frames.length - 1, index));
    draw();
  }

  /** @param {number} index */
  function pauseAt(index) {
    playing = false;
    seek(index);
  }

  /** The next or the last frame. It passes over the moves that were not asked for. @param {number} by */
  function neighbour(by) {
    let to = cursor + by;
    while (frames[to]?.detail && frames[to].tells !== frames[cursor].tells) to += by;
    return to;
  }
  const step = (/** @type {number} */ by) => seek(neighbour(by));

  const changeSpeed = (/** @type {number} */ factor) => () => {
    speed = Math.max(0.1, Math.min(1000, speed * factor));
    draw();
  };
  function toggle() {
    playing = !playing;
    seek(!driven && cursor === frames.length - 1 ? 0 : cursor);
  }
  /** Each action has the ID of its button, if it has one, and its keys. @type {[string, string[], () => void][]} */
  const actions = [
    ["back", ["ArrowLeft", "ArrowUp", "PageUp"], () => pauseAt(neighbour(-1))],
    ["next", ["ArrowRight", "ArrowDown", "PageDown"], () => pauseAt(neighbour(1))],
    ["", ["Home"], () => pauseAt(0)],
    ["", ["End"], () => seek(frames.length)],
    ["slower", ["-"], changeSpeed(0.5)],
    ["faster", ["+", "="], changeSpeed(2)],
    ["", ["s", "S"], () => seek(moves.find((index) => index > cursor) ?? moves.at(-1) ?? cursor)],
    ["play", [" "], toggle],
  ];
  for (const [chapter, { start }] of parts.entries())
    actions.push(["", [`${chapter + 1}`], () => pauseAt(start)]);
  for (const [id, , act] of actions) root.getElementById(id)?.addEventListener("click", act);

  /** Takes the player's keys before the page can scroll by them. @param {KeyboardEvent} event */
  function onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const isInField = target.closest?.("[data-own-keys]") && !event.key.startsWith("Page");
    const action = actions.find(([, keys]) => keys.includes(event.key));
    if (!action || isInField || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "keydown") action[2]();
  }
  const ending = new AbortController();
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, onKey, { capture: true, signal: ending.signal });
  }
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => frames[cursor].draw()));
  resizing.observe(host);
  draw();

  return {
    seek,
    draw,
    /** @param {number} chapter @param {number} frame */
    open(chapter, frame) {
      const { start, length } = parts[chapter] ?? parts[0];
      seek(start + Math.max(0, Math.min(length - 1, frame)));
    },
    state: () => ({ cursor, playing, speed }),
    /** Goes on from a frame, unless the presenter has left it. @param {number} from */
    advance: (from) => (from === cursor ? step(1) : undefined),
    close() {
      ending.abort();
      resizing.disconnect();
      clearTimeout(timer);
    },
  };
}
