//! The values of the environment's secrets, which are blanked in all that is sent to a model or kept from one.

use std::cmp::Reverse;
use std::env;

const BLANK: &str = "********";
/// A variable is a secret if its name has one of these. They cover the names that Peckboard masks.
const NAMES: [&str; 11] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "APIKEY", "CREDENTIAL", "AUTH", "BEARER", "_KEY", "_PASS", "_PWD"];
const SHORTEST: usize = 4;
/// `AUTH_ENABLED=true` must not blank every `true` in the code.
const SWITCHES: [&str; 4] = ["true", "false", "none", "null"];
/// A line of a longer value, such as a private key, is blanked by itself too, since source indents or quotes each.
const SHORTEST_LINE: usize = 16;

/// Longest first, so that no secret is spoiled by one inside it.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn of_environment() -> Self {
        let mut values = Vec::new();
        for (name, value) in env::vars_os() {
            let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
            values.extend(url_password(&value).map(str::to_owned));
            if NAMES.iter().any(|sign| name.contains(sign)) {
                let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE);
                values.extend(lines.chain([value.trim()]).map(str::to_owned));
            }
        }
        values.retain(|value| value.len() >= SHORTEST && !SWITCHES.contains(&value.to_lowercase().as_str()));
        values.sort_by_key(|value| Reverse(value.len()));
        Self(values)
    }

    pub(super) fn blank(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, BLANK))
    }
}

/// `hunter2` in `postgres://shop:hunter2@db/shop`.
fn url_password(value: &str) -> Option<&str> {
    let authority = value.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
}
