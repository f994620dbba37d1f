// The types of the demo's scripts. Those down to `Talk` mirror scene.rs, story.rs and talk.rs.

type Pos = [row: number, col: number];

type Wolf = {
  name: string;
  fitness: number | null;
  lamps: Pos[];
  marks: [Pos, "unmet" | "open" | "clash" | "dark" | "trap"][];
  sources: [Pos, number | null][];
};

type Pack = {
  stage: number;
  epoch: number;
  epochs: number;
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
};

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
};

type Lane = {
  settings: Settings;
  size: [population: number, epochs: number];
  command: string;
  scenes: Scene[];
  packs: Pack[];
  regions: Pos[][];
  settled: Pos[];
  curve: Point[];
};

type Talk = { title: string; board: string; rows: string[]; note: string; lanes: Lane[] };

/** What stands on a board. */
type Picture = Partial<Pick<Wolf, "marks" | "sources">> & {
  lamps: Pos[];
  crosses?: Pos[];
  rings?: Pos[];
  /** All else is dimmed or, with `crop`, cut off. */
  region?: Pos[];
  crop?: boolean;
};

/** From one point of the viewport to another. */
type Arrow = { from: number[]; to: number[]; colour: string };

type PlayerMode = {
  speed?: number;
  /** The bot keeps the time, and calls `advance`. */
  driven?: boolean;
  /** Nothing is animated. */
  still?: boolean;
};

interface Window {
  lightupDemo?: { close(): void } & Record<string, unknown>;
}
