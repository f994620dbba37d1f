// Type declarations for the JavaScript files in this folder, which run inside the puzzle site's
// page.

/** The CSS selectors that selectors.rs sends to the page, by their keys. */
type Selectors = Record<
  | "game"
  | "board"
  | "white"
  | "black"
  | "width"
  | "height"
  | "puzzle_id"
  | "date"
  | "date_button"
  | "info"
  | "done"
  | "new_puzzle"
  | "robot"
  | "auto_submit"
  | "verdict"
  | "success"
  | "solved_flag"
  | "advert_bar"
  | "consent"
  | "challenge",
  string
> & { decline: string[] };

/** The Navigation API's `navigate` event. */
type NavigationRequest = Event & {
  destination: { url: string; sameDocument: boolean };
  formData: FormData | null;
};

/** A rectangle, given by the positions of its four edges. */
type Box = { left: number; top: number; right: number; bottom: number };

/** These methods exist only on Firefox's own error pages. */
interface Document {
  getFailedCertSecurityInfo?(): { errorCodeString: string };
  getNetErrorInfo?(): { errorCodeString: string };
}

interface Window {
  /** The state that the bot keeps in a document from one script call to the next. */
  lightupBot?: {
    /** When the bot last tried to decline a consent dialog, from `Date.now()`. 0 means never. */
    declinedAt: number;
    /** The random text that identifies the attempt whose game was opened in this document. */
    token?: string;
    /** Whether the document has begun to navigate away. */
    isLeaving?: boolean;
    /** The object from guard.js that keeps real clicks away from adverts. */
    guard?: ReturnType<typeof createGuard>;
    /** The original inline style of each element that the bot has restyled. */
    styles: Map<HTMLElement, string>;
    /** The scroll position to restore after a screenshot. */
    scroll?: { left: number; top: number };
  };
  navigation?: EventTarget & { canGoForward: boolean };
  /** The data of Chrome's own error page. */
  loadTimeDataRaw?: { errorCode?: string };
  /** The encoded cells of the puzzle that the server sent. The site's own script sets this. */
  task?: string;
}
