//! A board and its lamps as SVG or PNG.
