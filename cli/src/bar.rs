//! A progress bar, which indicatif draws only if standard error is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

const TICKS: u64 = 1000;

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}");
        Self(ProgressBar::new(TICKS).with_style(style.expect("the template is valid")))
    }

    pub fn show(&self, fraction: f64, message: String) {
        self.0.set_position((fraction * TICKS as f64) as u64);
        self.0.set_message(message);
    }

    pub fn warn(&self, error: zekit::Error) {
        self.0.suspend(|| crate::say("warning", error));
    }
}
