//! The checks of `doctor --site`, which show whether the site still works as the bot expects.
//!
//! The doctor opens one page, makes no move, and checks each *fact* that the bot relies on, such as
//! that there is a Done button. It saves the page's HTML and a screenshot. With `--play`, it then
//! plays a game, because only a game shows how the page draws lamps and announces a win.

use anyhow::Result;

use super::checklist::{Checklist, NEEDS_FIXES};
use super::game::win_game;
use crate::browser::{BrowserError, Session};
use crate::cli::exit::Exit;
use crate::clock;
use crate::practice::Setup;
use crate::records::save_new;
use crate::run::{Plan, RunError, SiteCheck, StopHandle};
use crate::site::{Finding, SiteError, Tab};

/// How much of the site the doctor checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    PageOnly,
    PageAndGame,
}

/// Each fact's name with what was found about it, or the error that kept the page from loading.
type Findings = Result<Vec<(&'static str, Finding)>, SiteError>;

/// Everything that the doctor got from its visit to one page.
struct Visit {
    findings: Findings,
    html: Result<String, BrowserError>,
    screenshot: Result<Vec<u8>, BrowserError>,
}

/// Checks a page of the site that `plan` names, and then plays a game there if `depth` asks for it.
pub async fn check_site(
    checklist: &mut Checklist,
    plan: Plan,
    depth: Depth,
    stop: &StopHandle,
) -> Result<()> {
    if let Err(error) = check_page(checklist, &plan, stop).await {
        checklist.fail("page", Exit::Unavailable, error)?;
    }

    let can_play = checklist.exit() == Exit::Success && !stop.immediate().is_cancelled();
    let reason_to_skip = match depth {
        Depth::PageAndGame if can_play => return check_game(checklist, plan, stop).await,
        Depth::PageAndGame => NEEDS_FIXES,
        Depth::PageOnly => "this needs a game, so add --play",
    };
    checklist.skip("lamps", reason_to_skip)?;
    checklist.skip("verdict", reason_to_skip)?;
    Ok(())
}

/// Plays one game on the site, and prints whether it was won.
async fn check_game(checklist: &mut Checklist, plan: Plan, stop: &StopHandle) -> Result<()> {
    match win_game(plan, stop).await {
        Ok(game) => {
            let screenshot = game.screenshot.unwrap_or_default();
            let text = format!(
                "won, so the bot reads the lamps and the verdict correctly: {}",
                screenshot.display()
            );
            checklist.pass("game", &text)?;
        }
        Err(error) => {
            let exit = if error.is::<RunError>() { Exit::of(&error) } else { Exit::Failure };
            checklist.fail("game", exit, error)?;
        }
    }
    Ok(())
}

/// Opens one page, saves a copy of it, and prints a line for each fact. Returns an error if the
/// page could not be opened at all.
async fn check_page(checklist: &mut Checklist, plan: &Plan, stop: &StopHandle) -> Result<()> {
    let site_check = SiteCheck::begin(plan);
    let Some(visit) = visit_page(plan, stop).await? else { return Ok(()) };
    update_block(site_check, &visit.findings);

    let time = clock::format(clock::now());
    let name_parts = [time, plan.levels()[0].to_string(), "doctor".into()];
    let save = |extension: &str, content: Result<Vec<u8>>| {
        let path = save_new(plan.screenshots(), &name_parts, extension, &content?)?;
        Ok(format!("it is kept in {}", path.display()))
    };
    let html = visit.html.map(String::into_bytes).map_err(Into::into);
    checklist.check("HTML", Exit::Failure, save("html", html))?;
    let screenshot = visit.screenshot.map_err(Into::into);
    checklist.check("screenshot", Exit::Failure, save("png", screenshot))?;

    for (fact, finding) in visit.findings? {
        match finding {
            Finding::Holds(text) => checklist.pass(fact, &text)?,
            Finding::Fails(error) => checklist.fail(fact, Exit::Failure, error)?,
            Finding::NotChecked(reason) => checklist.skip(fact, reason)?,
        }
    }
    Ok(())
}

/// Starts a browser, inspects the page of the plan's level, and closes the browser again. Returns
/// `None` if the user interrupts the inspection.
async fn visit_page(plan: &Plan, stop: &StopHandle) -> Result<Option<Visit>> {
    let site = plan.site().start(Setup::default()).await.map_err(RunError::Practice)?;
    let session = Session::open(plan.browser(), stop.immediate()).await?;
    let tab = Tab::new(&session, &site.url, plan.selectors());
    let inspect = async {
        let findings = tab.check_up(plan.levels()[0]).await;
        Visit { findings, html: session.source().await, screenshot: tab.screenshot().await }
    };
    let visit = stop.immediate().run_until_cancelled(inspect).await;
    session.close().await;
    Ok(visit)
}

/// Records for later runs whether the site blocks the bot. After a challenge or a block, runs stay
/// away from the site for a day. A page that opens ends that wait.
fn update_block(site_check: SiteCheck<'_>, findings: &Findings) {
    match findings.as_deref() {
        // The first fact is always that the page opens.
        Ok([(_, Finding::Holds(_)), ..]) => site_check.page_opened(),
        Err(error @ (SiteError::Challenge(_) | SiteError::Blocked(_))) => {
            site_check.record_refusal(&error.to_string());
        }
        _ => {}
    }
}
