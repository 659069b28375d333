//! Lays out history answers.
