//! Finds the flag of `play` that belongs to the name of a setting, and suggests fixes for typos.

use clap::{Arg, Command};

/// The flags that cannot be set in a variable or in the config file like the others.
const NOT_SETTINGS: [&str; 3] = ["help", "config", "replay"];

/// A known name is suggested for a typo only if their similarity, from 0 to 1, is above this.
const SIMILARITY_FOR_SUGGESTION: f64 = 0.85;

/// Returns the long name and the definition of each flag of `play` that is also a setting.
pub fn setting_flags(play: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    play.get_arguments()
        .filter_map(|arg| Some((arg.get_long()?, arg)))
        .filter(|(long, _)| !NOT_SETTINGS.contains(long))
}

/// Returns the flag for a key such as `base_url` or `BASE_URL`. If there is no such flag, the error
/// is a sentence that advises the user what to write instead.
pub fn flag_for<'a>(play: &'a Command, key: &str) -> Result<&'a Arg, String> {
    let name = key.replace('_', "-").to_lowercase();
    if let Some((_, arg)) = setting_flags(play).find(|(long, _)| *long == name) {
        return Ok(arg);
    }

    let known_names = setting_flags(play).map(|(long, _)| long);
    match suggestion(&name, known_names) {
        Some(long) => Err(format!("Did you mean `{}`?", long.replace('-', "_"))),
        None => Err("The settings are the flags of `lightup-bot play --help`.".into()),
    }
}

/// Returns the known name that is most similar to `typo`, or `None` if no name is similar enough.
pub fn suggestion<'a>(typo: &str, known_names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let similarity = |name: &str| strsim::jaro_winkler(typo, name);
    let best = known_names.max_by(|left, right| similarity(left).total_cmp(&similarity(right)))?;
    (similarity(best) > SIMILARITY_FOR_SUGGESTION).then_some(best)
}
