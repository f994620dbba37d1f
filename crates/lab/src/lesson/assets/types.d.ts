// The types of the lesson's scripts. Those of the data that they are sent are in talk.d.ts.

/** What the page of the lesson is given. */
type PageData = { talk: Talk; primer: Talk; html: string };

/** What stands on a board. */
type Picture = Partial<Pick<Wolf, "marks" | "sources" | "rejected" | "numbers">> & {
  lamps: Pos[];
  /** Lamps that are only proposed. */
  proposed?: Pos[];
  crosses?: Pos[];
  rings?: Pos[];
  circles?: Scene["circles"];
  /** All else is dimmed or, with `crop`, cut off. */
  region?: Pos[];
  crop?: boolean;
};

/** One step of the player. */
type Frame = Partial<Pick<Scene, "phase" | "detail" | "tells">> & { seconds: number; draw(): void };

/** Fills a copy of a section of player.html, and gives its frames. `seek` goes to one of those. */
type Chapter = {
  name: string;
  section: ".lane" | ".method" | ".race";
  frames(element: HTMLElement, seek: (frame: number) => void): Frame[];
};

/** A point of the first chapter's landscape. */
type Place = number[];

type Landscape = { height(place: Place): number; lowest: Place };

/** The pack on a landscape, after an epoch. */
type Moment = { a: number; wolves: Place[]; before: Place[]; leaders: Place[] };

/** A step of the first chapter. */
type MethodStep = {
  title: string;
  say: string;
  formula?: string;
  landscape?: Landscape;
  moment?: Moment;
  status?: string;
  /** How many leaders show, and how many of them pull the one wolf. */
  leaders?: number;
  pulls?: number;
  /** With this, the reader can change the leaders and `a`. */
  a?: number;
  showsCloud?: boolean;
  showsRing?: boolean;
  seconds?: number;
};

type PlayerMode = {
  speed?: number;
  /** The bot keeps the time, and calls `advance`. */
  driven?: boolean;
  /** It is being recorded, so it has no buttons. */
  still?: boolean;
  onSeek?(chapter: number, step: number): void;
};

interface Window {
  lightupDemo?: { close(): void } & Record<string, unknown>;
}
