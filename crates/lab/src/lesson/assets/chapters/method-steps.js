// What the first chapter says at each step.

/** @type {MethodStep[]} */
// biome-ignore lint/correctness/noUnusedVariables: method.js uses it
const METHOD_STEPS = [
  {
    title: "First, you try",
    say: "This is Light Up. Choose a cell to put a lamp there. It lights its row and its column, up to a wall. Light every cell, let no lamp shine on another, and give each number that many lamps beside it. Red marks will show what is still wrong.",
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
    say: "Picture every guess as a point, and its faults as the height there. A stronger green is lower, and we want the lowest point, the ✕. The optimizer never sees this map. It can only ask for one point's height, its fitness. That is one evaluation.",
    kind: "landscape",
  },
  {
    title: "A pack and its leaders",
    say: "We scatter twelve wolves at random. The three lowest become the leaders: alpha (α), beta (β) and delta (δ). Nobody knows where the prey is, so the pack bets that it is near them. Mirjalili, Mirjalili and Lewis published this in 2014.",
    kind: "pack",
    motion: 3,
  },
  {
    title: "C makes a ghost of the leader",
    say: "How does one wolf follow alpha? Look at the horizontal coordinate: the wolf has x there, and alpha has L. The wolf does not see alpha exactly. It sees a ghost at C·L. Move the slider: at C = 1, the ghost is alpha itself.",
    kind: "ghost",
    motion: 1.5,
  },
  {
    title: "The distance to the ghost",
    say: "Next the wolf measures how far it is from the ghost. That is the bar, |C·L − x|. Slide the wolf closer, and the bar shrinks. The thin bar does the same for the vertical coordinate.",
    kind: "gap",
    motion: 1.5,
  },
  {
    title: "A scales the distance",
    say: "Now we multiply the bar by A, and step that far from alpha. Where the arrow ends is alpha's pull. Try it: a positive A goes to the left, a negative one to the right, and at A = 0 the pull is right on alpha.",
    kind: "scale",
    motion: 1.5,
  },
  {
    title: "A and C are random",
    say: "In a real hunt, dice move our sliders, anew for each wolf, leader and coordinate. With random r₁ and r₂ from 0 to 1, C lies between 0 and 2, and A between −a and a. That small a is ours to set. The dots are pulls that could have come.",
    kind: "chance",
    motion: 2,
    showsCloud: true,
  },
  {
    title: "Three pulls, and their mean",
    say: "Beta and delta pull in the same way, each with its own A and C. The wolf moves to the mean of the three pulls, whether that is better or not. Drag a leader, and see what happens.",
    kind: "mean",
    motion: 4,
  },
  {
    title: "A large a explores",
    say: "The dots are places where our wolf could land. With a large a they lie far and wide. Now slide it towards 0. Each pull stays closer to its leader, and at 0 the wolf lands right between the three.",
    kind: "mean",
    motion: 2,
    a: 2,
    showsCloud: true,
  },
  {
    title: "The pack closes in",
    say: "When every wolf has moved once, we call that an epoch, and the three best points so far take the lead. The value of a falls from 2 towards 0, so the pack first roams and then gathers. Change the pack, or drag the ✕.",
    kind: "hunt",
    motion: 10,
  },
  {
    title: "Is it better than chance?",
    say: "One run proves little, so here are 200, each from its own random start. Random search gets as many evaluations, and spends them on random points. Each dot is the best point of one run.",
    kind: "runs",
    motion: 5,
  },
  {
    title: "A trap",
    say: "Now let's be unkind. The lowest point lies in a narrow valley, and a wide, shallow one tends to draw the first leaders. The pack escapes only if some wolf happens to land in the narrow one.",
    kind: "hunt",
    motion: 10,
    isTrap: true,
  },
  {
    title: "The trap, 200 times",
    say: "Again we make 200 runs, and many dots lie on top of each other. Leaders that stand in the wide valley draw the pack away from the lowest point. No method is best on every landscape.",
    kind: "runs",
    motion: 5,
    isTrap: true,
  },
];
