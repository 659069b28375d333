//! Lays out context answers.
