// The one way by which text leaves a page.
//
// A JavaScript string may hold half of an emoji, as when a script has cut a teaser short. No driver
// can send such a string, so the whole command would fail.

/**
 * Runs a script, and replaces each such half in its result, or in its error, with U+FFFD.
 * @param {() => unknown} script
 */
// biome-ignore lint/correctness/noUnusedVariables: session.rs calls it
async function withWellFormedText(script) {
  /** @param {unknown} value @returns {unknown} */
  function mend(value) {
    if (typeof value === "string") return value.toWellFormed();
    if (Array.isArray(value)) return value.map(mend);
    if (typeof value !== "object" || value === null || value instanceof Element) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, mend(field)]));
  }

  try {
    return mend(await script());
  } catch (error) {
    throw new Error(String(error).toWellFormed());
  }
}
