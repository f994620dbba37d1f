// The types of the scripts that run in the site's page.

/** The selectors of selectors.rs. */
type Names = Record<
  | "game"
  | "board"
  | "cells"
  | "whiteCells"
  | "puzzleId"
  | "date"
  | "dateButton"
  | "info"
  | "done"
  | "newPuzzle"
  | "robot"
  | "autoSubmit"
  | "autoSubmitKey"
  | "response"
  | "verdict"
  | "success"
  | "solvedFlag"
  | "consent"
  | "challenge"
  | "challengeTitle",
  string
> & { decline: string[] };

type Box = { left: number; top: number; right: number; bottom: number };

interface Window {
  lightupBot?: {
    declinedAt: number;
    isLeaving?: boolean;
    guard?: ReturnType<typeof createGuard>;
    rootStyle?: string;
  };
  navigation?: EventTarget;
}
