//! Where a deep build sends code. Only the environment says so: no file is read, and there is no default address.

use std::env;
use std::ops::RangeInclusive;
use std::time::Duration;

use ureq::http::Uri;

use super::DeepError;
use super::protocol::Protocol;

const PROVIDER: &str = "GRAPHIFY_PROVIDER";
const MODEL: &str = "GRAPHIFY_MODEL";
const BASE_URL: &str = "GRAPHIFY_BASE_URL";
const API_KEY: &str = "GRAPHIFY_API_KEY";

/// A language model behind an HTTP API. It has no `Debug`, since it holds the key.
pub struct Endpoint {
    pub(super) protocol: Protocol,
    pub(super) model: String,
    pub(super) url: Uri,
    /// A local server needs none.
    pub(super) key: Option<String>,
    pub(super) concurrency: usize,
    pub(super) timeout: Duration,
}

impl Endpoint {
    /// No message quotes a value, in case the key was put in the wrong variable.
    pub fn from_environment() -> Result<Self, DeepError> {
        let needed = |name| variable(name).ok_or(DeepError::Unset(name));
        let model = needed(MODEL)?;
        let protocol = match variable(PROVIDER).map(|name| name.to_lowercase()).as_deref() {
            None | Some("openai") => Protocol::OpenAi,
            Some("anthropic") => Protocol::Anthropic,
            Some(_) => return Err(invalid(PROVIDER, "`openai` or `anthropic`")),
        };
        let url = address(&needed(BASE_URL)?, protocol);
        let url = url.ok_or_else(|| invalid(BASE_URL, "an http:// or https:// address with no user or password"))?;
        let key = variable(API_KEY);
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(invalid(API_KEY, "one word of ASCII"));
        }
        let concurrency = number("GRAPHIFY_CONCURRENCY", 4, 1..=32)? as usize;
        let timeout = Duration::from_secs(number("GRAPHIFY_TIMEOUT_SECS", 300, 1..=3600)?);
        Ok(Self { protocol, model, url, key, concurrency, timeout })
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    /// With its port, if one was given.
    pub fn host(&self) -> &str {
        self.url.authority().map_or("", |authority| authority.as_str())
    }
}

/// `http://localhost:8080/v1/?tenant=a` gives `http://localhost:8080/v1/chat/completions?tenant=a`.
fn address(base: &str, protocol: Protocol) -> Option<Uri> {
    let (base, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let url: Uri = format!("{}{query}", protocol.url(base.trim_end_matches('/'))).parse().ok()?;
    (matches!(url.scheme_str(), Some("http" | "https")) && !url.authority()?.as_str().contains('@')).then_some(url)
}

fn variable(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

fn number(name: &'static str, default: u64, range: RangeInclusive<u64>) -> Result<u64, DeepError> {
    let given = variable(name).map_or(Some(default), |text| text.parse().ok()).filter(|number| range.contains(number));
    given.ok_or_else(|| invalid(name, &format!("a number from {} to {}", range.start(), range.end())))
}

fn invalid(variable: &'static str, expected: &str) -> DeepError {
    DeepError::Invalid { variable, expected: expected.to_owned() }
}
