//! The words that an agent is sent unasked, by the plugin or by a hook: an orientation, and packs of pointers.

mod orientation;
mod pointers;
mod quote;

pub use orientation::{Repo, orientation};
pub use pointers::{Told, subject};

/// FNV-1a over UTF-16 units. Stored records hold these, so it must never change.
pub fn hash(text: &str) -> String {
    let hash =
        text.encode_utf16().fold(0x811c_9dc5_u32, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}
