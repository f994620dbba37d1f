// The types of the data that the lesson's scripts receive. A test in page.rs generates this file
// from the Rust types of the same names, which have the documentation.
type Pos = [row: number, col: number];
type Pull = { random: [number, number], leader: number, big_a: number, big_c: number, target: number, };
type Rule = "ClueSatisfied" | "ClueNeedsAll" | "OnlyLighter";
type Forced = { rule: Rule, cause: Pos, lamps: Array<Pos>, crosses: Array<Pos>, };
type Way = { number: number, lamps: Array<Pos>, };
type Phase = "reading" | "preprocessing" | "search" | "answer" | "clicking" | "verdict";
type Panel = { "kind": "empty" } | { "kind": "title" } | { "kind": "rules" } | { "kind": "failures" } | { "kind": "table", rows: Array<[string, string, string]>, } | { "kind": "pack" } | { "kind": "curve" } | { "kind": "pulls", pulls: Pulls, } | { "kind": "dial", pulls: Pulls, } | { "kind": "numbers" } | { "kind": "map" };
type ToldMove = { evaluation: number, member: number, };
type Leader = { name: string, wolf: number, age: number, };
type FaultMark = "unmet" | "blocking" | "stuck" | "open" | "clash" | "dark" | "trap";
type Pulls = { at: Pos, from: number, a: number, each: Array<Pull>, mean: number, ways: Array<Way>, steps: number, };
type Wolf = { name: string, evaluation: number, fitness: number | null, account: string, numbers: Array<[Pos, number]>, lamps: Array<Pos>, changed: Array<Pos>, proposed: Array<Pos>, marks: Array<[Pos, FaultMark]>, sources: Array<[Pos, number | null]>, };
type Pack = { stage: number, epoch: number, epochs: number, evaluations: number, status: string, a: number | null, size: number, leaders: Array<Leader>, wolves: Array<number>, };
type Point = { evaluations: number, fitness: number, best: number, stage: number, pack_number: number, };
type Circles = { centres: Array<Pos>, radius: number, };
type Scene = { phase: Phase, title: string, say: string, note: string, panel: Panel, seconds: number, motion: number, detail: boolean, evaluations: number, rings: Array<Pos>, forced: Array<Forced>, answer: Array<Pos>, pack: number | null, film: Array<number>, is_epoch: boolean, wolf: Wolf | null, earlier_lamps: Array<Pos> | null, follows: Array<number>, tells: ToldMove | null, circles: Circles | null, };
type Story = { scenes: Array<Scene>, packs: Array<Pack>, wolves: Array<Wolf>, region: Array<Pos>, fixed: Array<Pos>, curve: Array<Point>, };
type SearchRequest = Record<string, string>;
type Talk = { title: string, rows: Array<string>, settings: string, population: number, epochs: number, command: string, request: SearchRequest, story: Story, };
type Primer = { talk: Talk, ways: Array<Array<Way>>, wolves: Array<Wolf>, repair: Story, };
type Effort = { value: number, low: number, high: number, };
type Verdict = "slower" | "faster" | "level";
type Entrant = { name: string, evaluations: Array<number | null>, effort: Effort, verdict: Verdict, };
type Race = { level: string, budget: number, entrants: Array<Entrant>, };
