//! From a folder to the files whose content changed.
//!
//! `walk` lists what belongs in the graph, as git would: `rules` has the ignore files, and `checkouts` what is tracked.
//! `survey` compares that listing with the stored records, and hashes only the files whose stamps differ. `source`
//! turns bytes into text.
//!
//! After `touch a.py; echo >> b.py`, both are hashed: `a.py` gets a new stamp, and only `b.py` is parsed.

pub(crate) mod checkouts;
mod embedded;
mod rules;
pub(crate) mod source;
pub(crate) mod survey;
pub(crate) mod unread;
pub(crate) mod walk;
