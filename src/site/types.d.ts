// The types of the scripts that run in the site's page.

/** The selectors of selectors.rs. */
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

type Box = { left: number; top: number; right: number; bottom: number };

/** Only Firefox's own error pages have these. */
interface Document {
  getFailedCertSecurityInfo?(): { errorCodeString: string };
  getNetErrorInfo?(): { errorCodeString: string };
}

interface Window {
  lightupBot?: {
    declinedAt: number;
    /** The attempt whose game was opened in this document. */
    token?: string;
    isLeaving?: boolean;
    guard?: ReturnType<typeof createGuard>;
    /** The elements that the bot has restyled, with their own styles. */
    styles: Map<HTMLElement, string>;
    scroll?: [number, number];
  };
  navigation?: EventTarget & { canGoForward: boolean };
  /** The data of Chrome's own error page. */
  loadTimeDataRaw?: { errorCode?: string };
  /** The puzzle that the server sent. */
  task?: string;
}
