// What the last chapter says at each step. Its figures and its verdicts come from the runs.
// biome-ignore-all lint/correctness/noUnusedVariables: race.js uses these

/** Each part that can be switched off, with the words for having it and for lacking it. @type {Record<string, [string, string]>} */
const PARTS = {
  repair: ["repair", "no repair"],
  ageing: ["ageing", "no ageing"],
  leaders: ["three leaders", "one leader"],
  shrinking: ["the ring's shrinking", "a fixed ring"],
  redraws: ["redraws", "no redraws"],
};
/** @type {Record<string, string>} */
const RIVALS = {
  "": "The wolves",
  random: "Random guesses",
  anneal: "Annealing",
  thesis: "The thesis",
  "thesis-preprocessed": "… with preprocessing",
};
/** @type {Record<string, string>} */
const VERDICTS = { slower: "clearly slower", faster: "clearly faster", level: "no clear change" };

/** @param {string} name */
function entrantLabel(name) {
  const label = RIVALS[name] ?? PARTS[name][1];
  return label[0].toUpperCase() + label.slice(1);
}

/** Each step adds the rows of some entrants. @param {Race} race @returns {RaceStep[]} */
function raceSteps({ level, budget, entrants }) {
  const [wolves] = entrants;
  const boards = wolves.runs.length;
  const entrant = (/** @type {string} */ name) => entrants.find((it) => it.name === name) ?? wolves;
  const solved = (/** @type {string} */ name) =>
    entrant(name).runs.filter((run) => run !== null).length;
  const result = (/** @type {string} */ name) =>
    `${solved(name)} of ${boards} boards (${VERDICTS[entrant(name).verdict]})`;
  const list = (/** @type {string} */ verdict) => {
    const names = Object.keys(PARTS).filter((name) => entrant(name).verdict === verdict);
    return new Intl.ListFormat("en-GB").format(names.map((name) => PARTS[name][0]));
  };
  const { verdict } = entrant("anneal");
  const annealing = verdict === "level" ? "keeps level" : `is ${VERDICTS[verdict]}`;
  return [
    {
      title: "Which parts matter?",
      say: `One hunt proves little, so let's race. Our five wolves get one run on each of the first ${boards} practice boards of ${level}, with no preprocessing and ${budget} evaluations at most. Random guesses get the same repair. Further left is faster.`,
      adds: ["", "random"],
    },
    {
      title: "The thesis's model",
      say: `With 10 wolves and 10 epochs, the thesis's model solves ${solved("thesis")} of the ${boards} boards. If it alone may use preprocessing, it solves ${solved("thesis-preprocessed")}. With that, 200 wolves and 500 epochs, its author solved 9 of 100 such boards from the site.`,
      adds: ["thesis", "thesis-preprocessed"],
    },
    {
      title: "Take away repair",
      say: `Now let's take our wolves apart. Without repair, a choice that breaks a rule is simply dropped. They solve ${result("repair")}.`,
      adds: ["repair"],
    },
    {
      title: "Take away ageing",
      say: `Without ageing, a leader stays until some wolf does as well, so the pack can get stuck. It solves ${result("ageing")}.`,
      adds: ["ageing"],
    },
    {
      title: "Take away the redraws, or fix the ring",
      say: `If a wolf erases nothing, and only repairs its copy, the pack solves ${result("redraws")}. If it erases in a ring that never shrinks, the pack solves ${result("shrinking")}.`,
      adds: ["redraws", "shrinking"],
    },
    {
      title: "Take away two leaders",
      say: `Do we need beta and delta? If every wolf copies alpha, the pack solves ${result("leaders")}.`,
      adds: ["leaders"],
    },
    {
      title: "Take away the wolves",
      say: `Do we need a pack at all? Simulated annealing changes a single guess, and sometimes accepts a worse one. With the same repair, ageing and redraws it solves ${result("anneal")}.`,
      adds: ["anneal"],
    },
    {
      title: "What matters",
      say: `So for our step, the parts that matter are ${list("slower")}. We saw no clear gain from ${list("level")}, and annealing ${annealing}. The lesson is to mend a good guess, and not to imitate wolves.`,
      adds: [],
    },
    {
      title: "The method in ten lines",
      say: "Here is the published method, to take home. The thesis runs it in two stages, and adds the wrap-around to line 8. In the place of lines 4 to 8, each of our wolves copies, erases and repairs, and our leaders change after every wolf.",
      adds: [],
      showsCode: true,
    },
  ];
}
