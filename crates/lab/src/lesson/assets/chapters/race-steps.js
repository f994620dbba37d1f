// The titles and captions of the lesson's last chapter, "Race". Their figures and conclusions are
// computed from the race's results, so they cannot go out of date.
//
// An entrant is one variant of the solver. An entrant of our own wolves is named after the parts
// that it has turned off, so the complete solver has the empty name. An entrant's verdict says how
// it compares with that complete solver.
// biome-ignore-all lint/correctness/noUnusedVariables: race.js uses these

/**
 * The parts of the solver that can be turned off, with the words for each when it is on and off.
 * @type {Record<string, { on: string, off: string }>}
 */
const PARTS = {
  repair: { on: "repair", off: "no repair" },
  ageing: { on: "ageing", off: "no ageing" },
  leaders: { on: "three leaders", off: "one leader" },
  shrinking: { on: "the ring's shrinking", off: "a fixed ring" },
  redraws: { on: "redraws", off: "no redraws" },
};
/**
 * The labels of the entrants that are not named after a part.
 * @type {Record<string, string>}
 */
const ENTRANT_LABELS = {
  "": "The wolves",
  random: "Random guesses",
  anneal: "Annealing",
  thesis: "The thesis",
  "thesis-preprocessed": "… with preprocessing",
};
/** @type {Record<Verdict, string>} */
const VERDICTS = { slower: "clearly slower", faster: "clearly faster", level: "no clear change" };

/** @param {string} name */
const entrantLabel = (name) => ENTRANT_LABELS[name] ?? capitalized(PARTS[name].off);

/**
 * Returns the entrant of this name, which must exist.
 * @type {(race: Race, name: string) => Entrant}
 */
const findEntrant = ({ entrants }, name) =>
  /** @type {Entrant} */ (entrants.find((entrant) => entrant.name === name));

/**
 * Returns the chapter's frames. Each `adds` some entrants to the table of results.
 * @param {Race} race
 * @returns {RaceStep[]}
 */
function raceSteps(race) {
  const { level, budget } = race;
  const boards = race.entrants[0].evaluations.length;
  /**
   * Returns how many boards an entrant has solved.
   * @param {string} name
   */
  const solved = (name) =>
    findEntrant(race, name).evaluations.filter((needed) => needed !== null).length;
  /**
   * Returns an entrant's result, such as "12 of 40 boards (clearly slower)".
   * @param {string} name
   */
  const result = (name) =>
    `${solved(name)} of ${boards} boards (${VERDICTS[findEntrant(race, name).verdict]})`;
  /**
   * Lists, in words, the parts whose removal gets this verdict.
   * @param {Verdict} verdict
   */
  function partsWith(verdict) {
    const names = Object.keys(PARTS).filter((name) => findEntrant(race, name).verdict === verdict);
    return new Intl.ListFormat("en-GB").format(names.map((name) => PARTS[name].on));
  }
  const { verdict } = findEntrant(race, "anneal");
  const annealing = verdict === "level" ? "keeps level" : `is ${VERDICTS[verdict]}`;
  return [
    {
      title: "Which parts matter?",
      say: `One search proves little, so let's race. Our five wolves get one search on each of the first ${boards} practice boards of ${level}, with no preprocessing and ${budget} evaluations at most. Random guesses get the same repair. Further left is faster.`,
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
      say: `So for our step, the parts that matter are ${partsWith("slower")}. We saw no clear gain from ${partsWith("level")}, and annealing ${annealing}. The lesson is to mend a good guess, and not to imitate wolves.`,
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
