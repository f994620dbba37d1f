// The types of the lesson's scripts. The types of the data that Rust sends them are in talk.d.ts.
//
// The lesson is like a slide show. It has chapters, each a list of frames, and the player
// (player/player.js) shows one frame at a time. A frame is drawn from the view, which is the page's
// whole state, and from a progress, which goes from 0 to 1 during the frame's animation.
//
// The lesson's subject is the Grey Wolf Optimizer. A wolf is one guess, and the three best wolves
// of a pack are its leaders. A leader at L pulls a wolf at x to L − A·|C·L − x|.

/** The JSON that is embedded in the lesson's page. */
type PageData = {
  /** The search that the third chapter shows first. */
  talk: Talk;
  primer: Primer;
  race: Race;
  /** The player's markup and styles. */
  html: string;
  /** The keys of a view that are sent to the server to request a search. */
  requestKeys: string[];
  /** The solver settings that the lesson uses by default. */
  lessonSettings: View;
};

/** The page's state, as the keys and values after the `#` in its URL. */
type View = Record<string, string>;

/** Merges `patch` into the view. With `animate`, the frame's animation starts again. */
type ChangeView = (patch: View, options?: { animate: boolean }) => void;

/** The search that the third chapter shows. */
type ShownSearch = {
  /** The request for the search as JSON, which also identifies it. */
  key: string;
  /** The search's scenes, or a notice while there are none. */
  chapter: Chapter;
  talk?: Talk;
  /** Cancels the request while it is still running. */
  pending?: AbortController;
};

/** A board that the server has parsed from a file or from pasted text. `board` is its game ID. */
type ReadBoard = { title: string; board: string; rows: string[]; warnings: string[] };

/** A canvas that has been cleared, with the tools to draw on it. */
type Surface = ReturnType<typeof surface>;

/** A rectangle, in pixels. */
type Area = { left: number; top: number; width: number; height: number };

/** Where the cells of a board lie on a canvas. */
type Grid = ReturnType<typeof layOutBoard>;

/** Everything that is drawn on a board, apart from its walls and clues. */
type Picture = Partial<Pick<Wolf, "marks" | "sources" | "numbers" | "proposed" | "changed">> & {
  lamps: Pos[];
  /** If set, these lamps turn into `lamps` as `progress` goes from 0 to 1. */
  earlier?: Pos[];
  progress?: number;
  /** Whether to draw the board without clues and in muted colours, however large it is. */
  isSketch?: boolean;
  /** The cells that are crossed out, because they cannot have a lamp. */
  crosses?: Pos[];
  /** The cells that the caption refers to, which get a small ring. */
  rings?: Pos[];
  circles?: Circles | null;
  /** If set, the board is dimmed outside these cells. */
  region?: Pos[];
};

/** A lamp during an animation. Its size goes from 0, which is invisible, to 1. */
type SizedLamp = { pos: Pos; size: number };

/** A pack in the middle of one wolf's move. */
type PackMoment = {
  before: Pack;
  /** The pack after the move. */
  pack: Pack;
  /** How far the move has come, from 0 to 1. */
  moveProgress: number;
};

/**
 * Lets a chapter change the scenes of a story before they are drawn, and draw panels of its own.
 */
type StoryExtension = {
  adjust(scene: Scene, view: View): Scene;
  drawPanel(scene: Scene, wolf: Wolf | null, progress: number): void;
};

/** Where each wolf lies on the second chapter's map. */
type MapLayout = ReturnType<typeof layOutMap>;

/**
 * The move of one coordinate: its old value, the pull of each leader, and the mean of the pulls.
 */
type Step = { from: number; each: Omit<Pull, "random">[]; mean: number };

/**
 * A part of the formula. "ghost" is C·L, "gap" is its distance from the wolf, "scale" multiplies
 * that by A, and "mean" averages the three leaders' pulls.
 */
type FormulaPart = "ghost" | "gap" | "scale" | "mean";

/** How much of each part of the formula is drawn, from 0 to 1. */
type Shares = Record<FormulaPart, number>;

/** The horizontal strip of a number line in which one leader's pull is drawn. */
type PullRow = { toX(value: number): number; middleY: number; height: number };

/** One step of a chapter, like a slide. */
type Frame = Partial<Pick<Scene, "phase" | "detail" | "tells">> & {
  /**
   * How long the frame is shown while the lesson plays. With 0, it stays until the reader goes on.
   */
  seconds: number;
  /** How many of those seconds its animation takes. */
  motion?: number;
  draw(view: View, progress: number): void;
};

type Chapter = {
  name: string;
  /** Selects the section of player.html that is the chapter's template. */
  section: ".lane" | ".method" | ".race" | ".notice";
  /**
   * Sets up `element`, which is a copy of that section, and returns the frames that draw into it.
   */
  frames: (element: HTMLElement, change: ChangeView) => Frame[];
};

/** A chapter that the player has set up. */
type BuiltChapter = {
  chapter: Chapter;
  element: HTMLElement;
  /** The chapter's button and slider in the player's footer. */
  mark: HTMLElement;
  frames: Frame[];
};

/**
 * Something that the reader can make the player do, with these keys or with the button of this ID.
 */
type PlayerAction = { keys: string[]; button?: string; run(): void };

/** A point [x, y] of the first chapter's landscape. */
type Place = number[];

/** The positions of the things that the reader can drag on the landscape, by name. */
type Places = Record<string, Place>;

/** A function of two coordinates, whose lowest point the first chapter's wolves search for. */
type Landscape = {
  /** Identifies the landscape in caches. */
  name: string;
  lowest: Place;
  /** A search succeeds if it finds a point below this height. */
  goal: number;
  height(place: Place): number;
};

/** The tools for drawing on a landscape, and for converting its coordinates to and from pixels. */
type Ground = ReturnType<typeof drawLandscape>;

/** The number of wolves, and the values between which the parameter `a` falls during a search. */
type PackSettings = { wolves: number; from: number; to: number };

/** The pack on a landscape, at its random start or after every wolf has moved once more. */
type Moment = { a: number; wolves: Place[]; leaders: Place[] };

/** The description of one frame of the first chapter. */
type MethodStep = {
  title: string;
  /** The caption. */
  say: string;
  /**
   * What the frame draws. In player.html, each control lists the kinds that show it in `data-for`.
   */
  kind:
    | "puzzle"
    | "guesses"
    | "landscape"
    | "pack"
    | "chance"
    | "search"
    | "many-searches"
    | FormulaPart;
  /** How many seconds the frame's animation takes. */
  motion?: number;
  /** Whether the frame uses the landscape with two valleys. */
  isTrap?: boolean;
  /** The initial value of the slider for the parameter `a`. */
  a?: number;
  /** Whether the frame draws many places where the wolf could land, as a cloud of dots. */
  showsCloud?: boolean;
};

/** The description of one frame of the last chapter. */
type RaceStep = {
  title: string;
  /** The caption. */
  say: string;
  /** The names of the entrants whose results first appear in this frame. */
  adds: string[];
  /** Whether the frame shows pseudocode in place of the results. */
  showsCode?: boolean;
};

type PlayerMode = {
  speed?: number;
  /** Whether the bot keeps the time, and calls `advance` when a frame's time is up. */
  driven?: boolean;
  /** Whether the player is being recorded. It then has no buttons, and moves only by `pose`. */
  still?: boolean;
};

interface Window {
  /** The methods with which the bot controls the player over a real game. */
  lightupDemo?: { close(): void } & Record<string, unknown>;
}
