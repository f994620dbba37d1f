//! Charts of an experiment.
