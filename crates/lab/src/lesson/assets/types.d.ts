// The types of the lesson's scripts. Those of the data that they are sent are in talk.d.ts.

/** What the page of the lesson is given. */
type PageData = { talk: Talk; primer: Primer; race: Race; html: string; huntKeys: string[] };

/** What is on show, as the keys and values of an address. */
type View = Record<string, string>;

/** Changes the view. With `isMoving`, the frame's motion starts again. */
type ChangeView = (patch: View, isMoving?: boolean) => void;

/** The third chapter, for the request that `key` spells out. */
type Hunt = { key: string; chapter: Chapter; talk?: Talk; asking?: AbortController };

/** The server's reading of a file or of some text. */
type ReadBoard = { title: string; board: string; rows: string[]; warnings: string[] };

/** What stands on a board. */
type Picture = Partial<Pick<Wolf, "marks" | "sources" | "numbers" | "proposed">> & {
  lamps: Pos[];
  crosses?: Pos[];
  rings?: Pos[];
  circles?: Scene["circles"];
  /** All else is dimmed. */
  region?: Pos[];
  /** The cells in which a wolf differs from alpha. */
  differences?: Pos[];
};

/** One step of the player. */
type Frame = Partial<Pick<Scene, "phase" | "detail" | "tells">> & {
  /** With 0, it stays until the reader goes on. */
  seconds: number;
  /** The seconds in which `progress` goes from 0 to 1. */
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
  formula?: string;
  kind?: "start" | "leaders" | "pulls" | "hunt" | "runs";
  isTrap?: boolean;
  /** How many leaders pull the one wolf. */
  pulls?: number;
  a?: number;
  showsCloud?: boolean;
};

type PlayerMode = {
  speed?: number;
  /** The bot keeps the time, and calls `advance`. */
  driven?: boolean;
  /** It is being recorded, so it has no buttons. */
  still?: boolean;
};

interface Window {
  lightupDemo?: { close(): void } & Record<string, unknown>;
}
