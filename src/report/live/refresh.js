// Keeps the live report up to date, without closing what the reader has opened.

const INTERVAL_MS = 3000;

async function refresh() {
  try {
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(10_000) });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (!page.getElementById("offline")) throw new Error("another server has answered");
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
