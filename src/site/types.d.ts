// The types of page.js.

/** The selectors of selectors.rs. */
type Names = Record<
  | "game"
  | "board"
  | "cells"
  | "puzzleId"
  | "date"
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
  | "consent",
  string
> & { decline: string[] };

type Box = { left: number; top: number; right: number; bottom: number };

interface Window {
  lightupBot?: { attached: boolean; guarding: boolean; declinedAt: number; room?: HTMLElement };
}
