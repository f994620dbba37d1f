// A test in talk.rs writes this file.
type Pos = [row: number, col: number];
type Pull = { random: [number, number], leader: number, big_a: number, big_c: number, target: number, };
type Phase = "reading" | "preprocessing" | "hunt" | "answer" | "clicking" | "verdict";
type Instruments = "none" | "pack" | "leaders" | "gauge" | "curve";
type FaultMark = "unmet" | "open" | "clash" | "dark" | "trap";
type Pulls = { from: number, a: number, each: Array<Pull>, mean: number, };
type Rejected = { at: Pos, lamps: Array<Pos>, conflict: Pos | null, };
type Wolf = { name: string, evaluation: number, fitness: number | null, age: number, numbers: Array<[Pos, number]>, rejected: Array<Rejected>, lamps: Array<Pos>, marks: Array<[Pos, FaultMark]>, sources: Array<[Pos, number | null]>, };
type Pack = { stage: number, epoch: number, epochs: number, status: string, a: number | null, size: number, region: number, settled: number, leaders: Array<Wolf>, wolves: Array<Wolf>, };
type Point = { evaluations: number, fitness: number, best: number, stage: number, population: number, };
type Scene = { phase: Phase, title: string, say: string, note: string, seconds: number, slow: boolean, detail: boolean, evaluations: number, rule: number | null, rings: Array<Pos>, lamps: Array<Pos>, crosses: Array<Pos>, pack: number | null, wolf: Wolf | null, follows: Array<number>, tells: number | null, instruments: Instruments, circles: [Array<Pos>, number] | null, pulls: Pulls | null, table: Array<[string, string, string]>, };
type LaneSettings = { solver: string, population: number | null, epochs: number | null, seed: string, preprocess: boolean, repair: boolean, step: string, };
type Lane = { settings: LaneSettings, size: [number, number], uses_step: boolean, command: string, runs: Array<number | null>, won_after: number | null, scenes: Array<Scene>, packs: Array<Pack>, regions: Array<Array<Pos>>, settled: Array<Pos>, curve: Array<Point>, };
type Talk = { title: string, board: string, rows: Array<string>, note: string, lanes: Array<Lane>, };
