//! Resolving again only what an edit can have changed.
//!
//! Each question put to another file is recorded as a key (`reads`). After an edit, `staleness` fingerprints the
//! answers before and after. Adding `def load` to `db.py` changes the answer to "`load` in `db.py`" and no other, so
//! only the files that asked for that name are resolved again. What many files need alike is made once, as
//! one of the `tables`, whose reads are kept once too.

pub(crate) mod reads;
pub(crate) mod staleness;
pub(crate) mod tables;
