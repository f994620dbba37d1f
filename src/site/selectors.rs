//! Every name in the site's markup that the bot relies on. When the site changes, start here.

use serde_json::{Value, json};

pub const BOARD: &str = "#game .board-back";

// Class tokens of the board's children.
pub const NOT_A_CELL: &str = "print-helper";
pub const WHITE: &str = "cell";
pub const EMPTY: &str = "cell-off";
pub const LAMP: &str = "cell-on";
pub const CROSS: &str = "cell-x";
pub const BLACK: &str = "light-up-task-cell";
pub const WALL: &str = "wall";

// The puzzle as the server sent it, in a page that was saved before its script ran.
pub const TASK_VARIABLE: &str = "var task";
pub const WIDTH: &str = "input[name=w]";
pub const HEIGHT: &str = "input[name=h]";

/// The selectors that page.js uses, by the names that it knows them.
pub fn for_script() -> Value {
    json!({
        "game": "#game",
        "board": BOARD,
        "cells": format!("{BOARD} > div:not(.{NOT_A_CELL})"),
        "whiteCells": format!("{BOARD} > .{WHITE}"),
        "puzzleId": "#puzzleID",
        "date": "select[name=date]",
        "dateButton": "#puzzleForm input[type=submit][name=specific]",
        "info": ".puzzleInfo",
        "done": "#btnReady",
        "newPuzzle": "#btnNew",
        "robot": "#robot, input[name=robot]",
        "autoSubmit": "#auto-submit",
        "autoSubmitKey": "puzzleSettings.global.auto-submit",
        "response": "#ajaxResponse",
        // Only direct children: a notice about ad blockers is a `div` with paragraphs of its own.
        "verdict": "#ajaxResponse > p",
        "success": "#ajaxResponse > p.succ",
        "solvedFlag": "input[name=fromSolved]",
        // On a page with no game, either of these marks a challenge, whatever its status.
        "challenge": "#challenge-form, #challenge-running, .cf-turnstile, .h-captcha, .g-recaptcha",
        "challengeTitle": "Just a moment...",
        "consent": "#snigel-cmp-framework, #qc-cmp2-container, .fc-consent-root",
        // The first of these that shows is pressed, until the dialog is gone.
        "decline": [
            "#sn-b-reject",
            "#sn-b-save",
            "#sn-b-custom",
            ".fc-cta-do-not-consent",
            "#qc-cmp2-container #disagree-btn",
            "#qc-cmp2-container .qc-cmp2-summary-buttons button[mode=secondary]:last-of-type",
        ],
    })
}
