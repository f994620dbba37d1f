//! The four smaller games.
