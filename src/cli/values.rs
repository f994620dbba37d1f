//! The names that the command line has for the library's enums, which know nothing of clap.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::browser::Browser;
use crate::games::{katla, tictactoe, wordsearch};
use crate::puzzle::formats::Format;
use crate::records::KeepScreenshots;
use crate::site::Input;
use crate::solver::{Difficulty, SOLVERS, Solver};

/// Implements [`ValueEnum`] from lines of `Variant "name" or "alias": "help",`.
macro_rules! value_enum {
    ($type:ty { $($variant:ident $name:literal $(or $alias:literal)? $(: $help:literal)?,)+ }) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.alias($alias))?$(.help($help))?,)+
                })
            }
        }
    };
}

impl ValueEnum for Solver {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Solver>> =
            LazyLock::new(|| SOLVERS.iter().map(|info| info.solver).collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.to_string()).help(self.info().about))
    }
}

value_enum!(Difficulty {
    Easy "easy": "Falls to the three forcing rules",
    Normal "normal": "Needs some lookahead",
    Hard "hard": "Needs much lookahead",
});

value_enum!(Browser {
    Chrome "chrome" or "chromium": "Chrome or Chromium, through chromedriver",
    Firefox "firefox": "Firefox, through geckodriver",
});

value_enum!(Input {
    Auto "auto": "The pointer in a window where no press can stray, and script elsewhere",
    Pointer "pointer": "Real pointer actions, in batches",
    Script "script": "Mouse events made by script, which is faster",
});

value_enum!(KeepScreenshots {
    All "all",
    Failures "failures",
    None "none",
});

value_enum!(Format {
    Auto "auto": "Tell from the grid, and refuse it if that would be a guess",
    Grid "grid" or "plain": "`.`, `_` and `-` are white; `#`, `x`, `X` and `B` are walls",
    Digits "digits" or "thesis": "The thesis's digits: `6` is white and `5` a wall",
    Pzprv3 "pzprv3": "`.`, `+` and `#` are white; `-` is a wall",
});

value_enum!(katla::GuessRule {
    Greedy "greedy": "The paper's best-first search, which opens with serak and pulih",
    Elimination "elimination": "The guess that rules out most words on average",
});

value_enum!(tictactoe::Strategy {
    Aggressive "aggressive": "Builds its own lines first",
    Defensive "defensive": "Blocks the opponent's lines first",
    Balanced "balanced": "Wins if it can, blocks if it must, and then builds",
    Minimax "minimax": "Searches the whole game, and never loses",
});

value_enum!(wordsearch::Algorithm {
    Brute "brute": "Look for the first letter, and compare outward from it",
    Kmp "kmp": "Knuth-Morris-Pratt along every line",
    BoyerMoore "boyer-moore": "Boyer-Moore along every line",
});
