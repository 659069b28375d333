//! A progress bar on stderr, for work that lasts longer than a second.

use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::monitor::ProgressSink;

const QUIET_FOR: Duration = Duration::from_secs(1);
const TEMPLATE: &str = "{bar:32.cyan/blue} {human_pos}/{human_len} files, {elapsed}";

/// Dropping it clears the bar.
pub(super) struct Progress(Arc<OnceLock<ProgressBar>>);

impl Progress {
    pub(super) fn on_terminal() -> Option<Self> {
        std::io::stderr().is_terminal().then(|| Self(Arc::default()))
    }

    pub(super) fn sink(&self) -> ProgressSink {
        let (bar, start) = (Arc::downgrade(&self.0), Instant::now());
        Box::new(move |done, total| {
            if start.elapsed() >= QUIET_FOR
                && let Some(bar) = bar.upgrade()
            {
                let bar = bar.get_or_init(|| new_bar(total).with_elapsed(start.elapsed()));
                bar.update(|state| state.set_len(total));
                bar.set_position(done);
            }
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.0.get() {
            bar.finish_and_clear();
        }
    }
}

fn new_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(TEMPLATE);
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
