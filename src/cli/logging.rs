//! Logs and progress bars, which share standard error.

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

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// The line that shows the step of a single game, while one is played.
static STEP_LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);
static SHOWS_TIMES: AtomicBool = AtomicBool::new(false);
static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Starts logging. `LIGHTUP_LOG` sets the level.
pub fn init() {
    let level = std::env::var("LIGHTUP_LOG").ok().and_then(|level| level.parse().ok());
    let layer = tracing_subscriber::fmt::layer()
        .event_format(Plain)
        .with_writer(|| AboveBars)
        .log_internal_errors(false);
    let level = level.unwrap_or(Level::INFO);
    let ours = Targets::new().with_target("lightup_bot", level).with_target("lightup_lab", level);
    tracing_subscriber::registry().with(layer).with(ours).init();
}

/// For a long run. From now on, lines that do not go to a terminal begin with the time.
pub fn show_times() {
    SHOWS_TIMES.store(!io::stderr().is_terminal(), Ordering::Relaxed);
}

/// From now on, only warnings and errors are logged.
pub fn be_quiet() {
    IS_QUIET.store(true, Ordering::Relaxed);
    BARS.set_draw_target(indicatif::ProgressDrawTarget::hidden());
}

/// A progress bar of `total` steps, or a counter without end. It shows only on a terminal.
pub fn progress(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{bar:30} {pos}/{len} {msg} ({eta} left)"),
        None => (ProgressBar::no_length(), "{spinner} {pos} {msg} ({elapsed})"),
    };
    add_bar(bar, template)
}

/// The progress bar of a download.
pub fn download(bytes: Option<u64>) -> ProgressBar {
    match bytes {
        Some(bytes) => add_bar(ProgressBar::new(bytes), "{bar:30} {bytes}/{total_bytes}"),
        None => add_bar(ProgressBar::no_length(), "{spinner} {bytes}"),
    }
}

/// Shows which step a single game is at, and for how long it has been there, until [`clear_step`].
/// It shows only on a terminal.
pub fn show_step(step: GameStep) {
    let mut line = step_line();
    let line = line.get_or_insert_with(|| {
        let line = add_bar(ProgressBar::no_length(), "{spinner} {msg} ({elapsed})");
        line.enable_steady_tick(Duration::from_millis(200));
        line
    });
    line.reset_elapsed();
    line.set_message(step.to_string());
    // A step may be over before the next tick.
    line.force_draw();
}

pub fn clear_step() {
    if let Some(line) = step_line().take() {
        line.finish_and_clear();
    }
}

fn step_line() -> MutexGuard<'static, Option<ProgressBar>> {
    STEP_LINE.lock().expect("no holder panics")
}

fn add_bar(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    BARS.add(bar.with_style(style).with_finish(indicatif::ProgressFinish::AndClear))
}

/// Runs `print` with the progress bars out of its way.
pub fn above_bars<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}

struct AboveBars;

impl Write for AboveBars {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        above_bars(|| io::stderr().write_all(line)).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// Writes `warning: text`, as compilers do.
struct Plain;

impl<S, N> FormatEvent<S, N> for Plain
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
        if level > Level::WARN && IS_QUIET.load(Ordering::Relaxed) {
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
        let mut message = String::new();
        context.format_fields(format::Writer::new(&mut message), event)?;
        writeln!(writer, "{}", printable(&message))
    }
}
