//! A build's progress bar. It is drawn on standard error, and only if that is a terminal.

use std::cell::{Cell, OnceCell};

use graphify_index::{Phase, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Appears at the first report and is wiped when dropped.
#[derive(Default)]
pub struct Bar {
    bar: OnceCell<ProgressBar>,
    phase: Cell<Option<Phase>>,
}

impl Bar {
    pub fn show(&self, progress: Progress) {
        let bar = self.bar.get_or_init(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if self.phase.replace(Some(progress.phase)) != Some(progress.phase) {
            let template = if progress.total == 0 { "{msg:>11} {spinner}" } else { "{msg:>11} {bar:40} {pos}/{len}" };
            bar.set_style(ProgressStyle::with_template(template).expect("both templates are valid"));
            bar.set_length(progress.total as u64);
            bar.set_position(0);
            bar.set_message(progress.phase.as_str());
        }
        bar.set_position(progress.done as u64);
    }
}
