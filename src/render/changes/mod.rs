//! Lays out changes answers.
