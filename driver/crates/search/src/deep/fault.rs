//! What a failed request means for the rest of the build.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, StatusCode};

use super::DeepError;

/// How providers say that waiting will not help. OpenAI sends `insufficient_quota`, `credit_balance_exhausted` or
/// `project_spend_limit_exceeded` with 429. Anthropic sends `enforced_spend_limit_reached` with 429, and with 400 "You
/// have reached your specified API usage limits" or "Your credit balance is too low".
const SPENT: [&str; 6] = [
    "insufficient_quota",
    "credit_balance",
    "spend_limit",
    "usage_limit_exceeded",
    "API usage limits",
    "credit balance",
];

pub(super) enum Fault {
    /// The same request may succeed later, and the server may have said how much later.
    Passing { reason: String, wait: Option<Duration> },
    /// The server took the request and gave no answer in time. It may have charged for it, so it is not sent again.
    Silence,
    /// This request cannot succeed, and others may.
    Rejected(String),
    /// No request can succeed.
    Fatal(DeepError),
}

impl Fault {
    /// `body` has had its secrets blanked.
    pub(super) fn of_response(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let reply: Value = serde_json::from_str(body).unwrap_or_default();
        let message =
            [&reply["error"]["message"], &reply["error"], &reply["message"]].into_iter().find_map(Value::as_str);
        let message = message.and_then(super::prompt::one_line);
        let reason = message
            .map_or_else(|| format!("HTTP {}", status.as_u16()), |said| format!("HTTP {}: {said}", status.as_u16()));
        match status.as_u16() {
            300..400 => Self::Fatal(DeepError::Redirected(status.as_u16())),
            // The message is left out, since OpenAI's quotes both ends of the key.
            401 | 403 => Self::Fatal(DeepError::KeyRefused(status.as_u16())),
            402 => Self::Fatal(DeepError::QuotaSpent(reason)),
            400 | 429 if SPENT.iter().any(|sign| body.contains(sign)) => Self::Fatal(DeepError::QuotaSpent(reason)),
            404 | 405 => Self::Fatal(DeepError::NoSuchModel(reason)),
            408 | 409 | 429 | 500.. => Self::Passing { reason, wait: retry_after(headers) },
            _ => Self::Rejected(reason),
        }
    }

    pub(super) fn of_transport(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => Self::Silence,
            ureq::Error::BodyExceedsLimit(_) => Self::Rejected("the reply is too long".to_owned()),
            other if is_unreachable(&other) => Self::Fatal(DeepError::Unavailable(other.to_string())),
            other => Self::Passing { reason: other.to_string(), wait: None },
        }
    }
}

/// Nothing listens at the address, or what does is not trusted.
fn is_unreachable(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::Io(error) => matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::InvalidData),
        other => matches!(other, ureq::Error::HostNotFound | ureq::Error::Tls(_) | ureq::Error::Rustls(_)),
    }
}

/// `Retry-After: 20`, `Retry-After: Wed, 21 Oct 2026 07:28:00 GMT` or `retry-after-ms: 1500`.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok().map(str::trim);
    let span =
        |name, per_second: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    span("retry-after-ms", 1_000.0).or_else(|| span("retry-after", 1.0)).or_else(date)
}
