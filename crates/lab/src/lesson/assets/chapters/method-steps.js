// The frames of the lesson's first chapter, "Method": the title and the caption (`say`) of each,
// and the kind of drawing that method.js makes for it. `motion` is the length of its animation in
// seconds.

/** @type {MethodStep[]} */
// biome-ignore lint/correctness/noUnusedVariables: method.js uses it
const METHOD_STEPS = [
  {
    title: "First, you try",
    say: "This is Light Up. Choose a cell to put a lamp there. It lights its row and its column, up to a black wall. Light every cell, and let no lamp shine on another. A number is a clue: that many lamps must touch its sides.",
    kind: "puzzle",
  },
  {
    title: "Why wolves?",
    say: "A computer can just guess, and count the faults. Grey wolves close in on their prey as a pack, behind three leaders. So the Grey Wolf Optimizer calls each guess a wolf, the three best guesses alpha, beta and delta, and the answer their prey.",
    kind: "guesses",
    motion: 4,
  },
  {
    title: "A landscape of guesses",
    say: "Picture every guess as a point, with its faults as the height there. We call that height its fitness, and lower is better. A stronger green is lower, so we want the ✕. The optimizer never sees this map. It can only ask for one height at a time, in an evaluation.",
    kind: "landscape",
  },
  {
    title: "A pack and its leaders",
    say: "Mirjalili, Mirjalili and Lewis published the method in 2014. It starts with random wolves, here twelve. The three with the best fitness lead: alpha (α), beta (β) and delta (δ). Nobody knows where the prey is, so the pack bets that it is near them.",
    kind: "pack",
    motion: 3,
  },
  {
    title: "C makes a ghost of the leader",
    say: "How does a wolf follow alpha? Measured from left to right, the wolf stands at x, and alpha at L. To keep the search varied, the wolf sees only a ghost of alpha, C times as far from 0. Move the slider: if C is 1, the ghost is alpha itself.",
    kind: "ghost",
    motion: 1.5,
  },
  {
    title: "The distance to the ghost",
    say: "Next the wolf measures how far it is from the ghost. That is the thick bar, |C·L − x|. Slide the wolf closer, and the bar shrinks. The thin bar does the same for up and down.",
    kind: "gap",
    motion: 1.5,
  },
  {
    title: "A scales the distance",
    say: "Now we multiply each bar by A, and step that far from alpha. We call the place that we reach alpha's pull. Try it: a positive A goes to the left, a negative one to the right, and at A = 0 the pull is right on alpha.",
    kind: "scale",
    motion: 1.5,
  },
  {
    title: "A and C are random",
    say: "In a real search we roll dice for A and C, for each wolf, leader and coordinate. The dice r₁ and r₂ go from 0 to 1. The lower-case a is the limit for A, and we set that ourselves. Each dot is the pull from another roll.",
    kind: "chance",
    motion: 2,
    showsCloud: true,
  },
  {
    title: "Three pulls, and their mean",
    say: "Beta and delta pull in the same way, each with its own A and C. The wolf moves to the mean of the three pulls, whether that is better or not. Drag a leader, and follow the table, whose figures are rounded.",
    kind: "mean",
    motion: 4,
  },
  {
    title: "Roaming, or closing in",
    say: "The dots are places where our wolf could land. At a = 2 they lie far and wide. Now slide towards 0. Each pull stays closer to its leader, until the wolf lands right between the three.",
    kind: "mean",
    motion: 2,
    a: 2,
    showsCloud: true,
  },
  {
    title: "The pack closes in",
    say: "When every wolf has moved once, we call that an epoch, and the three best points so far take the lead. The value of a falls from 2 towards 0, so the pack first roams and then gathers. Change the pack, or drag the ✕.",
    kind: "search",
    motion: 10,
  },
  {
    title: "Is it better than chance?",
    say: "One search proves little, so here are 200, each from its own random start. Random search gets as many evaluations, and spends them on random points. Each dot is the best point of one run.",
    kind: "many-searches",
    motion: 5,
  },
  {
    title: "A trap",
    say: "Now let's be unkind. The lowest point lies in a narrow valley, and a wide, shallow one tends to draw the first leaders. The pack escapes only if some wolf happens to land in the narrow one.",
    kind: "search",
    motion: 10,
    isTrap: true,
  },
  {
    title: "The trap, 200 times",
    say: "Again we make 200 searches, and many dots lie on top of each other. Leaders that stand in the wide valley draw the pack away from the lowest point. No method is best on every landscape.",
    kind: "many-searches",
    motion: 5,
    isTrap: true,
  },
];
