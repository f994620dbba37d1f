// The types of the lesson's scripts. Those of the data that they are sent are in talk.d.ts.

/** What the page of the lesson is given. */
type PageData = {
  talk: Talk;
  primer: Primer;
  race: Race;
  html: string;
  huntKeys: string[];
  lessonSettings: View;
};

/** What is on show, as the keys and values of an address. */
type View = Record<string, string>;

/** Changes the view. With `isMoving`, the frame's motion starts again. */
type ChangeView = (patch: View, isMoving?: boolean) => void;

/** The third chapter, for the request that `key` spells out. */
type Hunt = { key: string; chapter: Chapter; talk?: Talk; asking?: AbortController };

/** The server's reading of a file or of some text. */
type ReadBoard = { title: string; board: string; rows: string[]; warnings: string[] };

/** A canvas that has been cleared, with the tools to draw on it. */
type Surface = ReturnType<typeof surface>;

/** A rectangle on a canvas. */
type Area = { left: number; top: number; width: number; height: number };

/** Where the cells of a board lie on a canvas. */
type Grid = ReturnType<typeof layOutBoard>;

/** What stands on a board. */
type Picture = Partial<Pick<Wolf, "marks" | "sources" | "numbers" | "proposed" | "changed">> & {
  lamps: Pos[];
  /** The lamps change from these, as `progress` goes from 0 to 1. */
  earlier?: Pos[];
  progress?: number;
  /** It is drawn with no clues and in muted colours, even if there is room for more. */
  isSketch?: boolean;
  crosses?: Pos[];
  rings?: Pos[];
  circles?: Scene["circles"];
  /** All else is dimmed. */
  region?: Pos[];
};

/** A pack within one move of a film: after it, before it, and how far the move has come. */
type PackMoment = { pack: Pack; before: Pack; share: number };

/** What a chapter adds to the scenes of a story. */
type StoryExtension = {
  adjust(scene: Scene, view: View): Scene;
  drawPanel(scene: Scene, wolf: Wolf | null, progress: number): void;
};

/** Where each wolf lies on the second chapter's map. */
type MapLayout = ReturnType<typeof layOutMap>;

/** The published step for one coordinate. */
type Step = { from: number; each: Omit<Pull, "random">[]; mean: number };

/** `C·L`, its distance from the wolf, `A` times that, and the mean of three pulls. */
type FormulaPart = "ghost" | "gap" | "scale" | "mean";

/** How much of each part of the formula is drawn, from 0 to 1. */
type Shares = Record<FormulaPart, number>;

/** One leader's row of the number line: its scale, and its middle and its height in pixels. */
type PullRow = { across(value: number): number; middle: number; band: number };

/** One step of the player. */
type Frame = Partial<Pick<Scene, "phase" | "detail" | "tells">> & {
  /** With 0, it stays until the reader goes on. */
  seconds: number;
  /** For how many of those seconds `progress` goes from 0 to 1. */
  motion?: number;
  draw(view: View, progress: number): void;
};

/** Fills a copy of a section of player.html, and gives its frames. */
type Chapter = {
  name: string;
  section: ".lane" | ".method" | ".race" | ".notice";
  frames: (element: HTMLElement, change: ChangeView) => Frame[];
};

/** A point of the first chapter's landscape. */
type Place = number[];

/** What the reader can drag on the landscape, by name. */
type Places = Record<string, Place>;

type Landscape = { name: string; lowest: Place; goal: number; height(place: Place): number };

/** A landscape as it has been drawn. */
type Ground = ReturnType<typeof drawLandscape>;

/** The pack's size, and the two ends of the fall of `a`. */
type PackSettings = { wolves: number; from: number; to: number };

/** The pack on a landscape, after an epoch. */
type Moment = { a: number; wolves: Place[]; leaders: Place[] };

/** A step of the first chapter. */
type MethodStep = {
  title: string;
  say: string;
  /** What it draws. Each control of player.html lists the kinds that it is for. */
  kind: "puzzle" | "guesses" | "landscape" | "pack" | "chance" | "hunt" | "runs" | FormulaPart;
  motion?: number;
  isTrap?: boolean;
  a?: number;
  showsCloud?: boolean;
};

/** A step of the last chapter. It `adds` the rows of these entrants. */
type RaceStep = { title: string; say: string; adds: string[]; showsCode?: boolean };

type PlayerMode = {
  speed?: number;
  /** The bot keeps the time, and calls `advance`. */
  driven?: boolean;
  /** It is being recorded, so it has no buttons, and moves only when the bot calls `pose`. */
  still?: boolean;
};

interface Window {
  lightupDemo?: { close(): void } & Record<string, unknown>;
}
