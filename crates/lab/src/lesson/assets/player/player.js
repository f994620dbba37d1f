// The player, which works like a slide show. It shows one frame of a list of chapters at a time,
// runs that frame's animation, and has the controls for moving between the frames.
//
// The player does not decide by itself which frame is showing. That is part of the view, a set of
// keys and values such as `chapter=3&frame=4`, which the player's owner keeps. The player asks its
// owner to change the view, and the owner calls `render` with the result.
//
// A frame's `tells` identifies the move of a wolf (a guess) that it explains, if any. A frame with
// `detail` set is skipped unless the reader asks for its move. `progress` goes from 0 to 1 during a
// frame's animation.

/** A patch that clears the keys of the view that apply to only one frame. */
const CLEAR_FRAME_KEYS = { a: "", epoch: "", wolf: "", numbers: "" };

/**
 * Converts a chapter or frame number from the view, which counts from 1, into an index below
 * `length`. A missing or invalid number gives 0.
 * @type {(number: string | undefined, length: number) => number}
 */
function indexFromView(number, length) {
  const parsed = Math.floor(Number(number)) || 1;
  return clampBetween(parsed, 1, length) - 1;
}

/**
 * Creates a player inside `host`, and returns the methods that control it.
 * @param {HTMLElement} host
 * @param {string} html the player's markup and styles
 * @param {(patch: View) => void} change must merge the patch into the view, and then call `render`
 * @param {PlayerMode} mode
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js and stage.js call it
function createPlayer(host, html, change, { speed = 1, driven = false, still = false }) {
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = html;
  const player = findElement(root, "#player");
  player.classList.toggle("still", still);
  const templates = /** @type {HTMLTemplateElement} */ (root.querySelector("template")).content;
  const copyTemplate = (/** @type {string} */ selector) =>
    document.importNode(findElement(templates, selector), true);

  /** @type {BuiltChapter[]} */
  let builtChapters = [];
  /**
   * The frames of all chapters, each with the index of its chapter and its index within that.
   * @type {(Frame & { chapter: number, index: number })[]}
   */
  let frames = [];
  /** @type {View} */
  let view = {};
  /** The index in `frames` of the frame that is showing. */
  let cursor = 0;
  let playing = driven;
  /** The timer that goes to the next frame while the lesson is playing. */
  let advanceTimer = 0;
  /** When the frame's animation began. With -Infinity, the animation counts as finished. */
  let motionStart = -Infinity;
  /**
   * The progress at which the animation is frozen, by Pause or for a recording.
   * @type {number | undefined}
   */
  let heldAt;
  let animationRequest = 0;
  /** Identifies the frame and the chosen wolf that were rendered last. */
  let lastContent = "";

  /**
   * Returns the index in `frames` of a chapter's first frame.
   * @param {number} chapter
   */
  const firstFrameOf = (chapter) => frames.findIndex((frame) => frame.chapter === chapter);

  /**
   * Sets up the chapter at this index, unless the same chapter is set up there already.
   * @type {(chapter: Chapter, chapterIndex: number) => BuiltChapter}
   */
  function build(chapter, chapterIndex) {
    const existing = builtChapters[chapterIndex];
    if (existing?.chapter === chapter) return existing;
    existing?.element.remove();

    const element = copyTemplate(chapter.section);
    findElement(root, "footer").before(element);
    const chapterFrames = chapter.frames(element, changeFromFrame);

    // The chapter's button and slider in the footer. The slider leaves out the detail frames.
    const mark =
      existing?.mark ?? findElement(root, "#timeline").appendChild(copyTemplate(".mark"));
    const sliderStops = [...chapterFrames.keys()].filter((index) => !chapterFrames[index].detail);
    const slider = findElement(mark, "input");
    slider.max = `${sliderStops.length - 1}`;
    slider.oninput = () => pauseAt(firstFrameOf(chapterIndex) + sliderStops[slider.valueAsNumber]);
    const button = findElement(mark, "button");
    button.textContent = chapter.name;
    button.hidden = !chapter.name;
    button.onclick = () => pauseAt(firstFrameOf(chapterIndex));
    return { chapter, element, mark, frames: chapterFrames };
  }

  /**
   * Shows the frame that `nextView` names.
   * @param {Chapter[]} chapters
   * @param {View} nextView
   */
  function render(chapters, nextView) {
    // The browser's Back button can change the frame too, and the new frame must not be frozen.
    const isOtherFrame = nextView.chapter !== view.chapter || nextView.frame !== view.frame;
    if (isOtherFrame && !still) heldAt = undefined;
    view = nextView;

    builtChapters = chapters.map(build);
    frames = builtChapters.flatMap((built, chapter) =>
      built.frames.map((frame, index) => ({ ...frame, chapter, index })),
    );
    const chapter = indexFromView(view.chapter, builtChapters.length);
    cursor =
      firstFrameOf(chapter) + indexFromView(view.frame, builtChapters[chapter].frames.length);
    const { phase, seconds } = frames[cursor];
    if (cursor === frames.length - 1 && !driven) playing = false;

    player.dataset.phase = phase;
    for (const [index, { element }] of builtChapters.entries()) element.hidden = index !== chapter;
    updateFooter();
    draw();

    // On a small screen a chapter scrolls, and new content should be read from its top.
    const content = `${cursor} ${view.wolf}`;
    if (content !== lastContent) builtChapters[chapter].element.scrollTop = 0;
    lastContent = content;

    clearTimeout(advanceTimer);
    if (playing && !driven && seconds > 0) {
      advanceTimer = setTimeout(stepForward, (1000 * seconds) / speed);
    }
  }

  /** Updates each chapter's slider, the Play button and the speed. */
  function updateFooter() {
    const framesPassed = frames.slice(0, cursor).filter((frame) => !frame.detail);
    for (const [chapter, { mark }] of builtChapters.entries()) {
      mark.classList.toggle("current", chapter === frames[cursor].chapter);
      const passed = framesPassed.filter((frame) => frame.chapter === chapter);
      findElement(mark, "input").value = `${passed.length}`;
    }
    const roundedSpeed = Number(speed.toFixed(2));
    setTexts(root, { "#play": playing ? "Pause" : "Play", "#speed": `${roundedSpeed}×` });
  }

  /** Returns how many milliseconds the frame's animation takes at the current speed. */
  const motionMs = () => (1000 * (frames[cursor].motion ?? 0)) / speed;

  /** Returns how far the frame's animation has come, from 0 to 1. */
  function progress() {
    if (heldAt !== undefined) return heldAt;
    if (matchMedia("(prefers-reduced-motion)").matches) return 1;
    const elapsedMs = performance.now() - motionStart;
    return elapsedMs < motionMs() ? elapsedMs / motionMs() : 1;
  }

  /** Draws the frame, and keeps redrawing it for as long as its animation runs. */
  function draw() {
    const currentProgress = progress();
    const isMoving = currentProgress < 1 && heldAt === undefined;
    player.ariaBusy = `${isMoving}`;
    frames[cursor].draw(view, currentProgress);
    cancelAnimationFrame(animationRequest);
    if (isMoving) animationRequest = requestAnimationFrame(draw);
  }

  /** Puts the animation at its start. In a recording, it waits there until the bot calls `pose`. */
  function startMotion() {
    motionStart = performance.now();
    heldAt = still ? 0 : undefined;
  }

  /** Puts the animation at its end. */
  function finishMotion() {
    motionStart = -Infinity;
    heldAt = undefined;
  }

  /**
   * Handles a change that the reader makes with a control inside a frame. It also stops playing.
   * @type {ChangeView}
   */
  function changeFromFrame(patch, options) {
    playing = false;
    if (options?.animate) startMotion();
    else finishMotion();
    change(patch.frame ? { ...CLEAR_FRAME_KEYS, ...patch } : patch);
  }

  /**
   * Goes to the frame at index `to`, or to the nearest that exists. Only a single step forward
   * plays the frame's animation, and any other jump shows its end.
   * @param {number} to
   */
  function seek(to) {
    const isStepForward = to === neighbour(1) && to < frames.length;
    if (isStepForward) startMotion();
    else finishMotion();
    const { chapter, index } = frames[clampBetween(to, 0, frames.length - 1)];
    change({ ...CLEAR_FRAME_KEYS, chapter: `${chapter + 1}`, frame: `${index + 1}` });
  }

  /**
   * Stops playing, and goes to the frame at index `to`.
   * @param {number} to
   */
  function pauseAt(to) {
    playing = false;
    seek(to);
  }

  /**
   * Returns whether the frames at these two indices explain the same move, or both explain none.
   * @type {(one: number, other: number) => boolean}
   */
  const isSameMove = (one, other) =>
    frames[one].tells?.evaluation === frames[other].tells?.evaluation;

  /**
   * Returns the index of the next frame, or with a `direction` of -1 that of the previous one. It
   * skips detail frames, unless they belong to the move that is being explained.
   * @param {1 | -1} direction
   */
  function neighbour(direction) {
    let to = cursor + direction;
    while (frames[to]?.detail && !isSameMove(to, cursor)) to += direction;
    return to;
  }

  function stepForward() {
    seek(neighbour(1));
  }

  /**
   * Goes to the first frame of the next move that is explained, or else to that of the last move.
   */
  function showNextMove() {
    const startsAMove = (/** @type {number} */ index) =>
      frames[index].tells && !isSameMove(index, index - 1);
    const starts = [...frames.keys()].filter(startsAMove);
    pauseAt(starts.find((index) => index > cursor) ?? starts.at(-1) ?? cursor);
  }

  /** @param {number} factor */
  function multiplySpeed(factor) {
    speed = clampBetween(speed * factor, 0.1, 1000);
    change({});
  }

  /** Plays or pauses. At the end of the lesson, this starts again from the first frame. */
  function togglePlaying() {
    playing = !playing;
    const now = progress();
    heldAt = undefined;
    // Pausing freezes an unfinished animation, and playing resumes it from the same point.
    if (now < 1) {
      motionStart = performance.now() - now * motionMs();
      if (!playing) heldAt = now;
    }
    if (!driven && cursor === frames.length - 1) seek(0);
    else change({});
  }

  /** @param {number} chapter */
  function showChapter(chapter) {
    if (chapter < builtChapters.length) pauseAt(firstFrameOf(chapter));
  }

  /** @type {PlayerAction[]} */
  const actions = [
    { button: "back", keys: ["ArrowLeft", "ArrowUp", "PageUp"], run: () => pauseAt(neighbour(-1)) },
    {
      button: "next",
      keys: ["ArrowRight", "ArrowDown", "PageDown"],
      run: () => pauseAt(neighbour(1)),
    },
    { button: "slower", keys: ["-"], run: () => multiplySpeed(0.5) },
    { button: "faster", keys: ["+", "="], run: () => multiplySpeed(2) },
    { button: "play", keys: [" "], run: togglePlaying },
    { keys: ["Home"], run: () => pauseAt(0) },
    { keys: ["End"], run: () => seek(frames.length) },
    { keys: ["s", "S"], run: showNextMove },
    ...[1, 2, 3, 4].map((number) => ({ keys: [`${number}`], run: () => showChapter(number - 1) })),
  ];
  // Over a real game, Space must pause the demo even if one of the site's buttons has the focus.
  const disconnectKeys = connectControls(root, actions, driven ? [" "] : []);
  const resizeObserver = new ResizeObserver(() => requestAnimationFrame(draw));
  resizeObserver.observe(host);

  return {
    render,
    state: () => ({ cursor, playing, speed }),
    /**
     * Goes to the next frame, unless the reader has already left the frame at index `from`.
     * @param {number} from
     */
    advance(from) {
      if (from === cursor) stepForward();
    },
    /**
     * Freezes the animation at this progress, so that the bot can take a screenshot.
     * @param {number} at
     */
    pose(at) {
      heldAt = at;
      draw();
    },
    close() {
      disconnectKeys();
      resizeObserver.disconnect();
    },
  };
}
