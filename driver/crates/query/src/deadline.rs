//! When a query stops searching and answers with what it has.

use std::time::{Duration, Instant};

/// For a caller that sets no limit.
const PATIENCE: Duration = Duration::from_secs(20);
/// What an answer gets even after a refresh has used up the caller's time.
const LEAST: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(crate) struct Deadline(pub(crate) Instant);

impl Deadline {
    /// The deadline of a query that starts now, for a caller that wants an answer by `limit`.
    pub(crate) fn starting_now(limit: Option<Instant>) -> Self {
        let now = Instant::now();
        Self(limit.map_or(now + PATIENCE, |limit| limit.max(now + LEAST)))
    }

    pub(crate) fn has_passed(self) -> bool {
        Instant::now() >= self.0
    }
}
