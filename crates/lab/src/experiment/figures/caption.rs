//! The file name, the title and the subtitles of a chart.
//!
//! A chart may be copied into a paper without its table, so the subtitles say which boards and
//! options produced it. A *variant* is a solver with particular options, and a *family* is a group
//! of variants that are compared. A [`Group`] holds the searches of one variant on one board set.

use lightup_core::text::count;
use lightup_core::{SolveOptions, Solver};

use crate::experiment::comparison::{Family, Member};
use crate::experiment::figure::Figure;
use crate::experiment::{Group, Method, Results, Search, Variant};

impl Results {
    /// Returns a figure about one family that has a name, a title and subtitles, but no data yet.
    /// `is_plotted` says whether a search will contribute to the chart.
    pub(super) fn captioned_figure(
        &self,
        name: &str,
        title: &str,
        family: Family<'_>,
        is_plotted: impl Fn(&Variant, &Search) -> bool,
    ) -> Figure {
        let mut groups: Vec<&Group> = self.groups.iter().map(|group| group.as_ref()).collect();
        if family != Family::All {
            groups.retain(|group| self.family_of(&group.variant) == family);
        }

        // In an experiment with several families, `Family::All` has no members. This list is then
        // empty, and the subtitle simply counts all the boards.
        let plotted_boards = count_plotted_boards(&self.members(family), is_plotted);
        let mut subtitles =
            vec![describe_boards(&groups, &plotted_boards), describe_flags(&groups)];
        if self.evaluation_scopes_differ() {
            let note = "Some solvers score one region at a time, and others the whole board";
            subtitles.push(note.into());
        }

        let mut name = format!("{}-{name}", self.experiment.name);
        let mut title = title.to_owned();
        if let Some(family_name) = family.name() {
            name += &format!("-{}", family_name.replace(' ', "-"));
            title += &format!(", {family_name}");
        }
        Figure { name, title, subtitles, ..Figure::default() }
    }
}

/// For each variant that appears in the chart, returns the number of boards with a plotted search.
fn count_plotted_boards(
    members: &[Member<'_>],
    is_plotted: impl Fn(&Variant, &Search) -> bool,
) -> Vec<usize> {
    let mut counts = Vec::new();
    for member in members {
        let mut plotted_boards = 0;
        for searches in &member.searches.boards {
            if searches.iter().any(|search| is_plotted(member.variant, search)) {
                plotted_boards += 1;
            }
        }
        if plotted_boards > 0 {
            counts.push(plotted_boards);
        }
    }
    counts
}

/// Returns a subtitle such as "20 boards of 7x7-hard; 5 seeds for each board". `plotted_boards`
/// says for each variant how many of the boards the chart uses. If the chart leaves some out, the
/// subtitle says so.
fn describe_boards(groups: &[&Group], plotted_boards: &[usize]) -> String {
    // Every variant has the same boards, so the first variant's groups describe them all.
    let first_variant = &groups[0].variant;
    let sets: Vec<&Group> =
        groups.iter().copied().filter(|group| group.variant == *first_variant).collect();
    let (first, last) = (sets[0], sets[sets.len() - 1]);
    let source = if sets.len() == 1 {
        first.set.clone()
    } else {
        format!("{}, {} to {}", first.collection, first.set, last.set)
    };

    let total: usize = sets.iter().map(|group| group.boards.len()).sum();
    let seeds = first.boards[0].len();
    let all_boards =
        format!("{} of {source}; {} for each board", count(total, "board"), count(seeds, "seed"));

    let fewest = plotted_boards.iter().copied().min().unwrap_or(total);
    let most = plotted_boards.iter().copied().max().unwrap_or(total);
    if fewest < most {
        format!("{fewest} to {most} of {all_boards}; the other boards needed no search")
    } else if fewest < total {
        format!("{fewest} of {all_boards}; the other boards needed no search")
    } else {
        all_boards
    }
}

/// Returns a subtitle that lists the command-line flags which all the variants have in common.
fn describe_flags(groups: &[&Group]) -> String {
    let variants: Vec<&Variant> = groups.iter().map(|group| &group.variant).collect();
    let mut flags = Vec::new();
    if let Some(solver) = shared_solver(&variants) {
        flags.push(format!("--solver={solver}"));
    }
    flags.extend(shared_flags(&variants));

    let mut subtitle = format!("All with {}", flags.join(" "));
    if variants[0].options.regions_share_budget {
        subtitle += ", where the budget is for the whole board";
    }
    subtitle
}

/// Returns the built-in solver that every variant uses, or `None` if they do not all use the same.
fn shared_solver(variants: &[&Variant]) -> Option<Solver> {
    let solver = variants[0].options.solver;
    let is_shared = variants
        .iter()
        .all(|variant| variant.method == Method::BuiltIn && variant.options.solver == solver);
    is_shared.then_some(solver)
}

/// Returns the flags that all the variants have, apart from `--solver`.
fn shared_flags(variants: &[&Variant]) -> Vec<String> {
    // The exact solver ignores most flags, and so has none of them. It is left out if there are
    // other solvers, because it would hide the flags that those have in common.
    let mut relevant = variants.to_vec();
    if variants.iter().any(|variant| variant.options.solver != Solver::Exact) {
        relevant.retain(|variant| variant.options.solver != Solver::Exact);
    }

    let mut shared = flags_without_solver(relevant[0]);
    for variant in relevant {
        let flags = flags_without_solver(variant);
        shared.retain(|flag| flags.contains(flag));
    }
    shared
}

fn flags_without_solver(variant: &Variant) -> Vec<String> {
    // `flags` lists only the options that differ from their defaults.
    SolveOptions { solver: Solver::default(), ..variant.options.clone() }.flags()
}
