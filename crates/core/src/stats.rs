//! Statistics that results and experiments share.

/// The value below which `share` of `values` lie, interpolated between neighbours as NumPy does.
pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let place = values.len().checked_sub(1)? as f64 * share;
    let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
    Some(if above == below { below } else { below + (above - below) * place.fract() })
}
