//! The format of the driver's replies to the plugin.
//!
//! The host replaces operators' secret values in a program's output with `********`, and would do so in the middle of
//! a JSON number, keyword or field name. The mask must still see all text that came from a repo. So a reply has two
//! parts:
//!
//! ```text
//! structure SEPARATOR text SEPARATOR text SEPARATOR ...
//! ```
//!
//! The structure (field names, numbers, booleans, enum variants) is spelled in control characters, which no secret
//! matches. Each string follows exactly as it is. Nothing in it is escaped, because an escape would hide a secret from
//! the mask and decoding would then bring it back: a string that holds the separator is counted as several pieces.

mod decode;
mod encode;

pub use decode::decode;
pub use encode::encode;

/// The host cuts a program's output at 1 MiB.
pub const MAX_BYTES: usize = (1 << 20) - 1;

/// What the host puts in place of a secret.
pub const MASK: &str = "********";

/// A match may skip three characters but not four, so none reaches across this. Its last character differs from the
/// rest so that a string which ends or begins with part of it cannot shift it.
const SEPARATOR: &str = "\x1f\x1f\x1f\x1e";

/// The sixteen digits of the structure. Tabs, line ends and escape are left out, since real values hold them.
const DIGITS: &[u8; 16] = b"\x01\x02\x03\x04\x05\x06\x07\x08\x0e\x0f\x10\x11\x12\x13\x14\x15";

/// A number is written in octal, lowest digit first, with this bit set on every digit but the last.
const MORE: u8 = 8;

/// The digit that opens each value.
mod tag {
    pub const NULL: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const UNSIGNED: u8 = 3;
    /// Followed by the number's bitwise complement.
    pub const NEGATIVE: u8 = 4;
    pub const FLOAT: u8 = 5;
    /// A string that the mask sees. Followed by the number of separators in it.
    pub const TEXT: u8 = 6;
    /// A string that the mask does not see. Followed by its place among such strings and, at first use, its bytes.
    pub const WORD: u8 = 7;
    pub const LIST: u8 = 8;
    pub const OBJECT: u8 = 9;
    pub const END: u8 = 10;
}

/// The newtype name by which [`unmasked`] speaks to the encoder. Other formats ignore it.
const UNMASKED: &str = "graphify::unmasked";

/// For `#[serde(serialize_with)]`: sends a field's strings where the mask cannot see them.
///
/// Only for our own fixed words and for what goes to the operator alone. Never for repo text bound for an agent.
pub(crate) fn unmasked<T: serde::Serialize, S: serde::Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_newtype_struct(UNMASKED, value)
}

/// Why a reply could not be written or read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the answer is {0} bytes, and the host passes on at most 1 MiB; ask for less, such as a lower `limit`")]
    TooLarge(usize),
    #[error("the driver's reply was cut short or altered on its way to the plugin")]
    Damaged,
    #[error("the answer could not be encoded: {0}")]
    Unencodable(String),
}

impl serde::ser::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Unencodable(message.to_string())
    }
}
