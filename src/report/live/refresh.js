// Keeps the live page up to date, without closing what the reader has opened.
//
// This script never has to declare the page stale. live.css does that by itself, unless the body
// keeps being replaced.

const INTERVAL_MS = 3000;
const DEADLINE_MS = 10_000;

async function fetchPage() {
  // `location.href` may hold the proxy's password, which `fetch` refuses.
  const address = location.origin + location.pathname;
  const answer = await fetch(address, { signal: AbortSignal.timeout(DEADLINE_MS) });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!page.getElementById("offline")) throw new Error("a proxy has answered in the bot's place");
  return page;
}

async function refresh() {
  try {
    const page = await fetchPage();
    for (const details of document.querySelectorAll("details[open]")) {
      page.getElementById(details.id)?.setAttribute("open", "");
    }
    // A reader who is copying a command keeps the selection.
    if (getSelection()?.isCollapsed !== false) {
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
