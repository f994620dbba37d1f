//! Statistics that are used both for the results of games and for experiments.

/// Returns the value below which the fraction `share` (0 to 1) of `values` lies, or `None` if there
/// are no values. For example, a `share` of 0.5 returns the median. This sorts `values` in place.
///
/// A quantile that falls between two values is interpolated linearly, as NumPy does by default.
pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    values.sort_by(f64::total_cmp);

    let position = (values.len() - 1) as f64 * share;
    let below = values[position.floor() as usize];
    let above = values[position.ceil() as usize];
    if above == below {
        // Interpolating between two infinite values would produce NaN.
        return Some(below);
    }
    Some(below + (above - below) * position.fract())
}
