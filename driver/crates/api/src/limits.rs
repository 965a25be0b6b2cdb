//! The stated limits on arguments and replies.

/// The longest name or repo path, in bytes. A longer one is refused.
pub const ARGUMENT_BYTES: usize = 4096;
/// How many hops a path may have when `max_hops` is absent, zero or negative.
pub const DEFAULT_HOPS: u32 = 8;
/// A larger `max_hops` counts as this.
pub const MAX_HOPS: u32 = 32;
/// How many rows each list has when `limit` is absent, zero or negative.
pub const DEFAULT_ROWS: u32 = 20;
/// A larger `limit` counts as this.
pub const MAX_ROWS: u32 = 500;
/// How many rings an impact has when `depth` is absent, zero or negative.
pub const DEFAULT_DEPTH: u32 = 3;
/// A larger `depth` counts as this.
pub const MAX_DEPTH: u32 = 10;
/// The most names in `symbols`. More are refused.
pub const MAX_SYMBOLS: usize = 50;
/// The highest time limit that an operator can give a build.
pub const MAX_BUILD_SECS: u64 = 600;
/// The most nodes in a graph view.
pub const VIEW_NODES: usize = 1500;
/// The size of an explanation that was given no `limit`.
pub const EXPLANATION_BYTES: usize = 4000;
/// A map's size when `budget` is absent, zero or negative.
pub const DEFAULT_TOKENS: u32 = 1000;
/// A larger `budget` counts as this.
pub const MAX_TOKENS: u32 = 16_000;
/// The bytes that count as one token.
pub const TOKEN_BYTES: usize = 4;
/// The most names in a map's `focus`. More are refused.
pub const FOCUS_NAMES: usize = 20;
/// A shortened line keeps this many characters.
pub const LINE_CHARS: usize = 160;
/// A shortened signature or doc keeps this many characters.
pub const PARAGRAPH_CHARS: usize = 500;
/// A shortened signature or doc in a list of findings keeps this many characters.
pub const HINT_CHARS: usize = 90;
/// How many definitions a question in plain words gets when `limit` is absent, zero or negative.
pub const DEFAULT_RANKED_ROWS: u32 = 8;
/// The longest note to verify, in bytes. A longer one is refused.
pub const NOTE_BYTES: usize = 65_536;
