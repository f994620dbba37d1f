// The player: it draws the frame that a view names, and turns the controls into changes of the view.

/** The keys of a view that belong to one frame, and go when it is left. */
const LEFT_BEHIND = { a: "", epoch: "", wolf: "", numbers: "" };

/** The keys that each kind of control needs for itself while it has the focus. @type {[string, RegExp][]} */
const CONTROL_KEYS = [
  ["dialog[open]", /./],
  ["[type=range], .handle", /^(Arrow|Home|End)/],
  ["button, [type=checkbox]", /^ $/],
  ["select", /^(?!Page|ArrowLeft|ArrowRight)/],
  ["input:not([type=range], [type=checkbox])", /^(?!Page)/],
];

/** @type {(target: Element, key: string) => boolean} */
const needsKey = (target, key) =>
  CONTROL_KEYS.some(([selector, keys]) => target.closest?.(selector) && keys.test(key));

/**
 * `change` is asked for each change, and must then call `render`.
 * @param {HTMLElement} host @param {string} html @param {(patch: View) => void} change @param {PlayerMode} mode
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js and stage.js call it
function createPlayer(host, html, change, { speed = 1, driven = false, still = false }) {
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = html;
  const player = part(root, "#player");
  player.classList.toggle("still", still);
  const templates = /** @type {HTMLTemplateElement} */ (root.querySelector("template")).content;
  const copy = (/** @type {string} */ selector) =>
    document.importNode(part(templates, selector), true);
  /** @type {{ chapter: Chapter, element: HTMLElement, mark: HTMLElement, own: Frame[] }[]} */
  let built = [];
  /** @type {(Frame & { chapter: number, index: number })[]} */
  let frames = [];
  /** @type {View} */
  let view = {};
  let cursor = 0;
  let playing = driven;
  let timer = 0;
  /** When the frame's motion began. A frame that is only opened is at rest, as it is for everyone. */
  let motionStart = -Infinity;
  /** The progress at which the motion has been stopped, by Pause or for a recording. @type {number | undefined} */
  let heldAt;
  let motionFrame = 0;
  let place = "";

  /** @param {Chapter} chapter @param {number} number */
  function build(chapter, number) {
    if (built[number]?.chapter === chapter) return built[number];
    built[number]?.element.remove();
    const element = copy(chapter.section);
    const mark = built[number]?.mark ?? part(root, "#timeline").appendChild(copy(".mark"));
    part(root, "footer").before(element);
    const own = chapter.frames(element, touch);
    const go = (/** @type {number} */ index) =>
      pauseAt(frames.findIndex((frame) => frame.chapter === number) + index);
    const usual = [...own.keys()].filter((index) => !own[index].detail);
    const slider = part(mark, "input");
    slider.max = `${usual.length - 1}`;
    slider.oninput = () => go(usual[slider.valueAsNumber]);
    Object.assign(part(mark, "button"), { textContent: chapter.name, hidden: !chapter.name });
    part(mark, "button").onclick = () => go(0);
    return { chapter, element, mark, own };
  }

  /** @param {Chapter[]} chapters @param {View} next */
  function render(chapters, next) {
    // Back and a bookmark change the frame without the player, and bring no motion that is held.
    if (!still && (next.chapter !== view.chapter || next.frame !== view.frame)) heldAt = undefined;
    view = next;
    built = chapters.map(build);
    frames = built.flatMap(({ own }, chapter) =>
      own.map((frame, index) => ({ ...frame, chapter, index })),
    );
    /** @type {(key: string, length: number) => number} */
    const within = (key, length) => Math.max(0, Math.min(length, Math.floor(+view[key]) || 0) - 1);
    const chapter = within("chapter", built.length);
    const { own, element } = built[chapter];
    const index = within("frame", own.length);
    cursor = frames.findIndex((frame) => frame.chapter === chapter) + index;
    playing &&= driven || cursor < frames.length - 1;
    player.dataset.phase = own[index].phase;
    for (const [number, { element, mark, own }] of built.entries()) {
      element.hidden = number !== chapter;
      mark.classList.toggle("current", number === chapter);
      const past = number < chapter ? own : own.slice(0, number === chapter ? index : 0);
      part(mark, "input").value = `${past.filter((frame) => !frame.detail).length}`;
    }
    setTexts(root, { "#play": playing ? "Pause" : "Play", "#speed": `${+speed.toFixed(2)}×` });
    draw();
    if (place !== `${cursor} ${view.wolf}`) element.scrollTop = 0;
    place = `${cursor} ${view.wolf}`;
    clearTimeout(timer);
    const { seconds } = own[index];
    if (playing && !driven && seconds) timer = setTimeout(() => step(1), (1000 * seconds) / speed);
  }

  /** How far the frame's motion has come, from 0 to 1. */
  function progress() {
    if (heldAt !== undefined) return heldAt;
    const isCalm = matchMedia("(prefers-reduced-motion)").matches;
    const done =
      ((performance.now() - motionStart) * speed) / (1000 * (frames[cursor].motion ?? 0));
    return done < 1 && !isCalm ? done : 1;
  }

  function draw() {
    const now = progress();
    const isMoving = now < 1 && heldAt === undefined;
    player.ariaBusy = `${isMoving}`;
    frames[cursor].draw(view, now);
    cancelAnimationFrame(motionFrame);
    if (isMoving) motionFrame = requestAnimationFrame(draw);
  }

  /** Starts the motion afresh, or puts it at its end. @param {boolean} isMoving */
  function resetMotion(isMoving) {
    motionStart = isMoving ? performance.now() : -Infinity;
    heldAt = isMoving && still ? 0 : undefined;
  }

  /** A change from within a frame. @type {ChangeView} */
  function touch(patch, isMoving = false) {
    playing = false;
    resetMotion(isMoving);
    change(patch.frame ? { ...LEFT_BEHIND, ...patch } : patch);
  }

  /** Only a step forward sets a frame in motion. @param {number} to */
  function seek(to) {
    const { chapter, index } = frames[Math.max(0, Math.min(frames.length - 1, to))];
    resetMotion(to === neighbour(1) && to < frames.length);
    change({ ...LEFT_BEHIND, chapter: `${chapter + 1}`, frame: `${index + 1}` });
  }

  /** @param {number} to */
  function pauseAt(to) {
    playing = false;
    seek(to);
  }

  /** @type {(one: number, other: number) => boolean} */
  const isSameMove = (one, other) =>
    frames[one].tells?.evaluation === frames[other].tells?.evaluation;

  /** The next or the last frame. It passes over the moves that were not asked for. @param {number} by */
  function neighbour(by) {
    let to = cursor + by;
    while (frames[to]?.detail && !isSameMove(to, cursor)) to += by;
    return to;
  }
  const step = (/** @type {number} */ by) => seek(neighbour(by));

  function nextMove() {
    const moves = [...frames.keys()].filter(
      (index) => frames[index].tells && !isSameMove(index, index - 1),
    );
    pauseAt(moves.find((index) => index > cursor) ?? moves.at(-1) ?? cursor);
  }
  const changeSpeed = (/** @type {number} */ factor) => () => {
    speed = Math.max(0.1, Math.min(1000, speed * factor));
    change({});
  };
  function toggle() {
    playing = !playing;
    const now = progress();
    heldAt = playing || now === 1 ? undefined : now;
    if (now < 1)
      motionStart = performance.now() - (1000 * now * (frames[cursor].motion ?? 0)) / speed;
    if (!driven && cursor === frames.length - 1) seek(0);
    else change({});
  }
  /** @type {(number: number) => [string, string[], () => void]} */
  const chapterKey = (number) => [
    "",
    [`${number + 1}`],
    () => built[number] && part(built[number].mark, "button").click(),
  ];
  /** Each action has the ID of its button, if it has one, and its keys. @type {[string, string[], () => void][]} */
  const actions = [
    ["back", ["ArrowLeft", "ArrowUp", "PageUp"], () => pauseAt(neighbour(-1))],
    ["next", ["ArrowRight", "ArrowDown", "PageDown"], () => pauseAt(neighbour(1))],
    ["", ["Home"], () => pauseAt(0)],
    ["", ["End"], () => seek(frames.length)],
    ["slower", ["-"], changeSpeed(0.5)],
    ["faster", ["+", "="], changeSpeed(2)],
    ["", ["s", "S"], nextMove],
    ["play", [" "], toggle],
    ...[0, 1, 2, 3].map(chapterKey),
  ];
  for (const [id, , act] of actions) root.getElementById(id)?.addEventListener("click", act);

  /** Takes the player's keys before the page can scroll by them. @param {KeyboardEvent} event */
  function onKey(event) {
    const action = actions.find(([, keys]) => keys.includes(event.key));
    const target = /** @type {Element} */ (event.composedPath()[0]);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (needsKey(target, event.key) && !(driven && event.key === " ")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "keydown") action[2]();
  }
  const ending = new AbortController();
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, onKey, { capture: true, signal: ending.signal });
  }
  // After a click, the keys and a presenter's remote go on turning the frames.
  root.addEventListener("pointerup", () =>
    setTimeout(() => /** @type {HTMLElement?} */ (root.activeElement)?.blur()),
  );
  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(host);

  return {
    render,
    state: () => ({ cursor, playing, speed }),
    /** Goes on from a frame, unless the presenter has left it. @param {number} from */
    advance: (from) => (from === cursor ? step(1) : undefined),
    /** Holds the motion at some progress, for a recording. @param {number} at */
    pose(at) {
      heldAt = at;
      draw();
    },
    close() {
      ending.abort();
      resizing.disconnect();
    },
  };
}
