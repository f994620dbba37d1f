// The player: a cursor over the scenes of a talk, and the presenter's controls.

const RACE_SECONDS = 1.2;

/** The frames of a talk, each with one scene for each lane. @param {Lane[]} lanes */
function talkFrames(lanes) {
  if (lanes.length === 1) return lanes[0].scenes.map((scene, at) => ({ ...scene, scenes: [at] }));
  // In a race both lanes have had the same number of evaluations.
  const epochs = lanes.flatMap((lane) => lane.scenes.filter((scene) => !scene.slow));
  const stops = [...new Set(epochs.map((scene) => scene.evaluations))].sort((a, b) => a - b);
  return stops.map((evaluations) => {
    const isDue = (/** @type {Scene} */ it) => !it.slow && it.evaluations <= evaluations;
    const scenes = lanes.map((lane) => lane.scenes.map(isDue).lastIndexOf(true));
    return {
      phase: "hunt",
      seconds: RACE_SECONDS,
      slow: false,
      detail: false,
      evaluations,
      scenes,
    };
  });
}

/** @param {HTMLElement} host @param {string} html @param {Talk} talk @param {PlayerMode} mode */
// biome-ignore lint/correctness/noUnusedVariables: page.js and stage.js call it
function createPlayer(host, html, talk, { speed = 1, driven = false, still = false }) {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  root.innerHTML = html;
  const [player, template] = [part(root, "#player"), part(root, ".lane")];
  const input = (/** @type {string} */ id) =>
    /** @type {HTMLInputElement} */ (root.getElementById(id));
  const elements = talk.lanes.map(() => /** @type {HTMLElement} */ (template.cloneNode(true)));
  template.replaceWith(...elements);
  const views = elements.map((element, index) => laneView(element, talk, talk.lanes[index]));
  player.classList.add(views.length > 1 ? "race" : "single", still ? "still" : "live");

  const frames = talkFrames(talk.lanes);
  /** The frames that are shown without being asked for. */
  const usual = [...frames.keys()].filter((index) => !frames[index].detail);
  const slowSteps = [...frames.keys()].filter((at) => frames[at].slow && !frames[at - 1].slow);
  let [cursor, playing, timer] = [0, driven, 0];

  function draw() {
    const { phase, scenes, evaluations, seconds } = frames[cursor];
    const isLast = cursor === frames.length - 1;
    playing &&= driven || !isLast;
    player.dataset.phase = phase;
    const arrows = views.flatMap((view, lane) => view(scenes[lane]));
    drawCurves(part(root, "#curve canvas"), talk.lanes, evaluations);
    drawArrows(part(root, "#arrows"), arrows);
    input("play").textContent = playing ? "Pause" : "Play";
    input("timeline").value = `${usual.filter((index) => index < cursor).length}`;
    input("speed").textContent = `${Number(speed.toFixed(2))}×`;
    clearTimeout(timer);
    if (playing && !driven) timer = setTimeout(() => step(1), (1000 * seconds) / speed);
  }

  /** @param {number} index */
  function seek(index) {
    cursor = Math.max(0, Math.min(frames.length - 1, index));
    draw();
  }

  /** Passes over a slow step that was not asked for. @param {number} by */
  function step(by) {
    let to = cursor + by;
    while (!frames[cursor].detail && frames[to]?.detail) to += by;
    seek(to);
  }

  const paused = (/** @type {() => void} */ act) => () => {
    playing = false;
    act();
  };
  const changeSpeed = (/** @type {number} */ factor) => () => {
    speed = Math.max(0.1, Math.min(1000, speed * factor));
    draw();
  };
  /** Each action has the ID of its button, if it has one, and its keys. @type {[string, string[], () => void][]} */
  const actions = [
    ["back", ["ArrowLeft", "ArrowUp", "PageUp"], paused(() => step(-1))],
    ["next", ["ArrowRight", "ArrowDown", "PageDown"], paused(() => step(1))],
    ["", ["Home"], paused(() => seek(0))],
    ["", ["End"], () => seek(frames.length)],
    ["slower", ["-"], changeSpeed(0.5)],
    ["faster", ["+", "="], changeSpeed(2)],
    [
      "slow",
      ["s", "S"],
      () => seek(slowSteps.find((at) => at > cursor) ?? slowSteps.at(-1) ?? cursor),
    ],
    [
      "play",
      [" "],
      () => {
        playing = !playing;
        seek(!driven && cursor === frames.length - 1 ? 0 : cursor);
      },
    ],
  ];
  for (const [id, , act] of actions) input(id)?.addEventListener("click", act);
  input("slow").disabled = !slowSteps.length;
  input("timeline").max = `${usual.length - 1}`;
  input("timeline").oninput = paused(() => seek(usual[input("timeline").valueAsNumber]));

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
  addEventListener("resize", () => requestAnimationFrame(draw), { signal: ending.signal });
  draw();

  return {
    seek,
    /** Goes to the start of the hunt, or to the answer if there is none. */
    seekHunt: () => seek(frames.findIndex((it) => it.evaluations > 0 || it.phase === "answer")),
    state: () => ({ cursor, playing, speed }),
    /** Goes on from a frame, unless the presenter has left it. @param {number} from */
    advance: (from) => (from === cursor ? step(1) : undefined),
    close() {
      ending.abort();
      clearTimeout(timer);
    },
  };
}
