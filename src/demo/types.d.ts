// The types of the demo's scripts. The first three mirror scene.rs.

type Pos = [row: number, col: number];

type CurvePoint = { evaluations: number; fitness: number; fresh: boolean };

type Scene = {
  phase: string;
  say: string;
  note: string | null;
  rule: string | null;
  causes: Pos[];
  region: Pos[];
  found: Pos[];
  ghosts: Pos[];
  heat: [Pos, number][];
  broken: [Pos, "clash" | "clue" | "dark"][];
  pack: { epoch: number; leaders: number[]; points: number } | null;
};

type DemoState = {
  panel: ShadowRoot;
  panelHost: HTMLElement;
  overlay: ShadowRoot;
  pointer: HTMLElement;
  /** The board's style as the site set it. */
  gameStyle: string;
  zoomed: boolean;
  /** The board's width in cells. */
  width: number;
  curve: CurvePoint[];
  paused: boolean;
  controls: ("step" | "skip")[];
};

interface Window {
  lightupDemo?: DemoState;
}
