//! Writes log messages and progress bars to standard error.
//!
//! Both use the same stream, so the bars are hidden while a line is printed, and then drawn again
//! below it. Progress bars appear only if standard error is a terminal.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use lightup_core::text::printable;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, format};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use crate::clock;
use crate::site::GameStep;

/// How often the spinner of [`show_step`] is redrawn.
const SPINNER_INTERVAL: Duration = Duration::from_millis(200);

/// All the progress bars that are on the screen.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// The spinner line that [`show_step`] updates. This is `None` while no step is shown.
static STEP_LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// Whether each log line begins with the time.
static SHOWS_TIMES: AtomicBool = AtomicBool::new(false);
/// Whether only warnings and errors are logged.
static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Starts logging for this project's crates. The variable `LIGHTUP_LOG` sets the level, and the
/// default is `info`.
pub fn init() {
    let chosen_level = std::env::var("LIGHTUP_LOG").ok().and_then(|level| level.parse().ok());
    let level = chosen_level.unwrap_or(Level::INFO);
    let filter = Targets::new().with_target("lightup_bot", level).with_target("lightup_lab", level);
    let layer = tracing_subscriber::fmt::layer()
        .event_format(PlainFormat)
        .with_writer(|| StderrAboveBars)
        .log_internal_errors(false);
    tracing_subscriber::registry().with(layer).with(filter).init();
}

/// Makes each later log line begin with the time, unless the log goes to a terminal. Commands that
/// may run for a long time call this, so that their log files show when something happened.
pub fn show_times() {
    SHOWS_TIMES.store(!io::stderr().is_terminal(), Ordering::Relaxed);
}

/// Hides the progress bars, and all later log messages except warnings and errors.
pub fn be_quiet() {
    IS_QUIET.store(true, Ordering::Relaxed);
    BARS.set_draw_target(indicatif::ProgressDrawTarget::hidden());
}

/// Shows a progress bar with `total` steps. If `total` is `None`, it shows a counter instead.
pub fn progress(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{bar:30} {pos}/{len} {msg} ({eta} left)"),
        None => (ProgressBar::no_length(), "{spinner} {pos} {msg} ({elapsed})"),
    };
    add_bar(bar, template)
}

/// Shows the progress bar of a download. `bytes` is the file's size, or `None` if that is unknown.
pub fn download(bytes: Option<u64>) -> ProgressBar {
    match bytes {
        Some(bytes) => add_bar(ProgressBar::new(bytes), "{bar:30} {bytes}/{total_bytes}"),
        None => add_bar(ProgressBar::no_length(), "{spinner} {bytes}"),
    }
}

/// Shows the current step of a single game beside a spinner, such as `Clicking the lamps in (2s)`.
/// The line stays until the next step replaces it, or [`clear_step`] removes it.
pub fn show_step(step: GameStep) {
    let mut line = step_line();
    let line = line.get_or_insert_with(|| {
        let line = add_bar(ProgressBar::no_length(), "{spinner} {msg} ({elapsed})");
        line.enable_steady_tick(SPINNER_INTERVAL);
        line
    });
    line.reset_elapsed();
    line.set_message(step.to_string());
    // Draw at once, because a short step may end before the spinner's next redraw.
    line.force_draw();
}

/// Removes the line that [`show_step`] shows, if there is one.
pub fn clear_step() {
    if let Some(line) = step_line().take() {
        line.finish_and_clear();
    }
}

fn step_line() -> MutexGuard<'static, Option<ProgressBar>> {
    STEP_LINE.lock().expect("no thread panics while it holds this lock")
}

/// Puts `bar` on the screen with this indicatif template. The bar disappears when it is dropped.
fn add_bar(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    BARS.add(bar.with_style(style).with_finish(indicatif::ProgressFinish::AndClear))
}

/// Hides the progress bars while `print` runs, so that they do not get mixed with its output.
pub fn above_bars<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}

/// A writer for standard error that hides the progress bars during each write.
struct StderrAboveBars;

impl Write for StderrAboveBars {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        above_bars(|| io::stderr().write_all(line))?;
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// Formats a log message as compilers do, such as `warning: text`.
struct PlainFormat;

impl<S, N> FormatEvent<S, N> for PlainFormat
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: format::Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let level = *event.metadata().level();
        let is_trouble = matches!(level, Level::ERROR | Level::WARN);
        if IS_QUIET.load(Ordering::Relaxed) && !is_trouble {
            return Ok(());
        }

        if SHOWS_TIMES.load(Ordering::Relaxed) {
            write!(writer, "{}  ", clock::local(clock::now()))?;
        }
        writer.write_str(match level {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            Level::INFO => "",
            _ => "debug: ",
        })?;

        // A message may quote the site, whose control characters must not reach the terminal.
        let mut message = String::new();
        context.format_fields(format::Writer::new(&mut message), event)?;
        writeln!(writer, "{}", printable(&message))
    }
}
