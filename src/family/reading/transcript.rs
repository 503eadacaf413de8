//! The `.out` file beside a contest input, handed out case by case.

use crate::family::{Expected, Source};

/// The output that a contest expects. A file that is too short or too long contradicts the case in
/// which that shows, so it can never pass for agreement.
pub(crate) struct Transcript {
    source: Source,
    share: String,
}

impl Transcript {
    pub(crate) fn beside(input: &Source) -> Option<Self> {
        Some(Self {
            source: Source::open(&input.companion("out")?).ok()?,
            share: String::new(),
        })
    }

    /// Adds the next line to the current case's share, and returns it.
    pub(crate) fn take_line(&mut self) -> Option<&str> {
        while self.source.advance().ok()? {
            if !self.source.line().is_empty() {
                let line = self.source.line().trim_start();
                if !self.share.is_empty() {
                    self.share.push(' ');
                }
                self.share.push_str(line);
                return Some(line);
            }
        }
        None
    }

    /// The lines taken since the case before. The last case also answers for a line left over.
    pub(crate) fn end_case(&mut self, is_last: bool) -> Box<Expected> {
        if is_last {
            self.take_line();
        }
        Box::new(Expected {
            answer: Some(std::mem::take(&mut self.share)),
            ..Expected::default()
        })
    }
}
