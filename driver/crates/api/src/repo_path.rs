//! The rule for the `repo` argument: the textual half of the jail. The driver checks the real file system.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits::ARGUMENT_BYTES;

/// A normalised path that, read as text, stays inside the folder. `.` is the folder itself.
///
/// The text is part of the key of a repo's switch, so the rule must never change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RepoPath(String);

/// Why a text is not a [`RepoPath`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RepoPathError {
    #[error("`repo` must be a string, such as \".\" or \"services/api\"")]
    NotText,
    #[error("`repo` is longer than {ARGUMENT_BYTES} bytes; give a path relative to the folder")]
    TooLong,
    #[error("`repo` contains a NUL character, which no path can hold")]
    Nul,
    #[error("`repo` {0:?} is an absolute path; give it relative to the folder")]
    Absolute(String),
    #[error("`repo` {0:?} leads out of the folder; give a path inside it")]
    Escapes(String),
}

impl RepoPath {
    /// The folder itself.
    pub fn root() -> Self {
        Self(".".to_owned())
    }

    /// Normalises `text`, in which either kind of slash separates parts.
    pub fn parse(text: &str) -> Result<Self, RepoPathError> {
        let text = text.trim();
        if text.len() <= ARGUMENT_BYTES
            && matches!(text.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
        {
            return Err(RepoPathError::Absolute(text.to_owned()));
        }
        Self::from_parts(text)
    }

    fn from_parts(text: &str) -> Result<Self, RepoPathError> {
        if text.len() > ARGUMENT_BYTES {
            return Err(RepoPathError::TooLong);
        }
        if text.contains('\0') {
            return Err(RepoPathError::Nul);
        }
        let mut parts = Vec::new();
        for part in text.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => {
                    parts.pop().ok_or_else(|| RepoPathError::Escapes(text.to_owned()))?;
                }
                name => parts.push(name),
            }
        }
        Ok(if parts.is_empty() { Self::root() } else { Self(parts.join("/")) })
    }

    /// Reads the `repo` of a tool call or a request body. Absent or null means the folder itself.
    pub fn from_arguments(arguments: &Value) -> Result<Self, RepoPathError> {
        match arguments.get("repo") {
            None | Some(Value::Null) => Ok(Self::root()),
            Some(Value::String(text)) => Self::parse(text),
            Some(_) => Err(RepoPathError::NotText),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0 == "."
    }
}

impl TryFrom<String> for RepoPath {
    type Error = RepoPathError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // Normalising can bare a space or a colon at either end (`./ a/`), which a second trim must not disturb.
        if text.starts_with(['/', '\\']) { Self::parse(&text) } else { Self::from_parts(&text) }
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
