//! Lays out search answers.
