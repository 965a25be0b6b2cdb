//! The handles by which the page names what it draws.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// Names a community, a file or a symbol until the next build. It is made of numbers from the index, so it can pass a host's mask unseen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(into = "String")]
pub enum Id {
    /// `None` stands for the files added since the last build, which have no community yet.
    Community(Option<u32>),
    /// A file or a symbol.
    Node(i64),
}

#[derive(Debug, thiserror::Error)]
#[error("not an id")]
pub struct IdError;

const ADDED: &str = "added";

impl fmt::Display for Id {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Community(None) => to.write_str(ADDED),
            Self::Community(Some(number)) => write!(to, "c{number}"),
            Self::Node(handle) => write!(to, "n{handle:x}"),
        }
    }
}

impl FromStr for Id {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        match text.split_at_checked(1) {
            _ if text == ADDED => Some(Self::Community(None)),
            Some(("c", number)) => number.parse().ok().map(|number| Self::Community(Some(number))),
            Some(("n", handle)) => i64::from_str_radix(handle, 16).ok().filter(|&handle| handle >= 0).map(Self::Node),
            _ => None,
        }
        .ok_or(IdError)
    }
}

impl TryFrom<String> for Id {
    type Error = IdError;

    fn try_from(text: String) -> Result<Self, IdError> {
        text.parse()
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        crate::wire::unmasked(&self.to_string(), to)
    }
}
