// The types of the demo's scripts. Those down to `Talk` mirror scene.rs, story.rs and talk.rs.

type Pos = [row: number, col: number];

type Wolf = {
  name: string;
  evaluation: number;
  fitness: number | null;
  age: number;
  numbers: [Pos, number][];
  rejected: { at: Pos; lamps: Pos[]; conflict: Pos | null }[];
  lamps: Pos[];
  marks: [Pos, "unmet" | "open" | "clash" | "dark" | "trap"][];
  sources: [Pos, number | null][];
};

type Pack = {
  stage: number;
  epoch: number;
  epochs: number;
  status: string;
  a: number | null;
  size: number;
  region: number;
  settled: number;
  leaders: Wolf[];
  wolves: Wolf[];
};

type Scene = {
  phase: "reading" | "preprocessing" | "hunt" | "answer" | "clicking" | "verdict";
  title: string;
  say: string;
  note: string;
  seconds: number;
  slow: boolean;
  detail: boolean;
  evaluations: number;
  rule: number | null;
  rings: Pos[];
  lamps: Pos[];
  crosses: Pos[];
  pack: number | null;
  wolf: Wolf | null;
  follows: number[];
  tells: number | null;
  instruments: "none" | "pack" | "leaders" | "gauge" | "curve";
  circles: [centres: Pos[], radius: number] | null;
  pulls: Pulls | null;
  table: string[][];
};

type Pull = { random: number[]; leader: number; big_a: number; big_c: number; target: number };

type Pulls = { from: number; a: number; each: Pull[]; mean: number };

type Point = {
  evaluations: number;
  fitness: number;
  best: number;
  stage: number;
  population: number;
};

type Settings = {
  solver: string;
  population: number | null;
  epochs: number | null;
  seed: string;
  preprocess: boolean;
  repair: boolean;
  step: string | null;
};

type Lane = {
  settings: Settings;
  size: [population: number, epochs: number];
  command: string;
  runs: (number | null)[];
  uses_step: boolean;
  won_after: number | null;
  scenes: Scene[];
  packs: Pack[];
  regions: Pos[][];
  settled: Pos[];
  curve: Point[];
};

type Talk = { title: string; board: string; rows: string[]; note: string; lanes: Lane[] };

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
