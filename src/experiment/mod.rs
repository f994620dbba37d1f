//! Sweeps over the solvers, and their statistics.
