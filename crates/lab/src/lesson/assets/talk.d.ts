// A test in talk.rs writes this file.
type Pos = [row: number, col: number];
type Pull = { random: [number, number], leader: number, big_a: number, big_c: number, target: number, };
type Phase = "reading" | "preprocessing" | "hunt" | "answer" | "clicking" | "verdict";
type Instruments = "none" | "pack" | "leaders" | "gauge" | "curve";
type FaultMark = "unmet" | "open" | "clash" | "dark" | "trap";
type Pulls = { from: number, a: number, each: Array<Pull>, mean: number, };
type Wolf = { name: string, evaluation: number, fitness: number | null, age: number, numbers: Array<[Pos, number, string]>, lamps: Array<Pos>, proposed: Array<Pos>, marks: Array<[Pos, FaultMark]>, sources: Array<[Pos, number | null]>, };
type Pack = { stage: number, epoch: number, epochs: number, status: string, a: number | null, size: number, leaders: Array<Wolf>, wolves: Array<Wolf>, };
type Point = { evaluations: number, fitness: number, best: number, stage: number, population: number, };
type Scene = { phase: Phase, title: string, say: string, note: string, seconds: number, detail: boolean, is_turnable: boolean, evaluations: number, rule: number | null, rings: Array<Pos>, lamps: Array<Pos>, crosses: Array<Pos>, pack: number | null, wolf: Wolf | null, follows: Array<number>, tells: number | null, instruments: Instruments, circles: [Array<Pos>, number] | null, pulls: Pulls | null, table: Array<[string, string, string]>, };
type Story = { scenes: Array<Scene>, packs: Array<Pack>, region: Array<Pos>, fixed: Array<Pos>, curve: Array<Point>, };
type HuntRequest = Record<string, string>;
type Talk = { title: string, rows: Array<string>, settings: string, size: [number, number], command: string, request: HuntRequest, story: Story, };
type Primer = { talk: Talk, wolves: Array<[Wolf, string]>, repair: Story, };
type Entrant = { name: string, runs: Array<number | null>, effort: [number, number, number], verdict: string, };
type Race = { level: string, budget: number, entrants: Array<Entrant>, };
