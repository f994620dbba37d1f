// Makes a script's result safe to send from the page to the bot. session.rs wraps every script in
// this function.
//
// A JavaScript string may hold half of a surrogate pair, for example when a page has cut a text in
// the middle of an emoji. WebDriver cannot send such a string, so the whole command would fail.

/**
 * Runs a script, and replaces each unpaired surrogate in its result or its error with U+FFFD.
 * @param {() => unknown} script
 */
// biome-ignore lint/correctness/noUnusedVariables: session.rs calls it
async function withWellFormedText(script) {
  /** @param {unknown} value @returns {unknown} */
  function repair(value) {
    if (typeof value === "string") return value.toWellFormed();
    if (Array.isArray(value)) return value.map(repair);
    if (typeof value !== "object" || value === null || value instanceof Element) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, repair(field)]));
  }

  try {
    return repair(await script());
  } catch (error) {
    throw new Error(String(error).toWellFormed());
  }
}
