// Keeps the live page up to date, by fetching it again every few seconds and replacing its body.
//
// If the refreshing stops, the page shows a warning without any help from this script. See live.css.

const INTERVAL_MS = 3000;
const TIMEOUT_MS = 10_000;

/** Fetches and parses the current version of the page. Throws if the bot did not send it. */
async function fetchPage() {
  // `location.href` is not used, because it may contain a proxy's password, which `fetch` rejects.
  const address = location.origin + location.pathname;
  const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");

  // The bot's page always has this element, and a proxy's error page does not.
  if (!page.getElementById("offline")) throw new Error("the response is not the bot's page");
  return page;
}

/** Updates the page, or marks it as offline if that fails, and schedules the next update. */
async function refresh() {
  try {
    const page = await fetchPage();

    // The sections that the reader has expanded stay expanded.
    for (const details of document.querySelectorAll("details[open]")) {
      page.getElementById(details.id)?.setAttribute("open", "");
    }

    // Replacing the body would clear the selection of a reader who is copying a command.
    const selection = getSelection();
    const hasSelectedText = selection !== null && !selection.isCollapsed;
    if (!hasSelectedText) {
      document.title = page.title;
      document.body.replaceWith(page.body);
    }
  } catch {
    document.body.classList.add("offline");
    document.title = "lightup-bot: no answer";
  }
  setTimeout(refresh, INTERVAL_MS);
}

setTimeout(refresh, INTERVAL_MS);
