//! The files that an experiment leaves.

use std::path::Path;

use anyhow::Result;

use super::charts;
use crate::experiment::Results;
use crate::files::Output;

/// Writes the runs, the tables and the charts, over those of an earlier run.
pub fn write(results: &Results, folder: &Path) -> Result<()> {
    let name = results.experiment.name();
    let write = |file: String, content: &[u8]| Output::Product.write(&folder.join(file), content);
    let mut csv = Vec::new();
    results.write_csv(&mut csv)?;
    write(format!("{name}.csv"), &csv)?;
    for (suffix, table) in [("", results.summary()), ("-times", results.times())] {
        write(format!("{name}{suffix}.md"), table.markdown().as_bytes())?;
        write(format!("{name}{suffix}.tex"), table.latex().as_bytes())?;
    }
    for figure in results.figures() {
        write(format!("{}.svg", figure.name), charts::svg(&figure)?.as_bytes())?;
    }
    Ok(())
}
