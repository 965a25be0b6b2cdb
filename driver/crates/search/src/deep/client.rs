//! Asks the model, from any number of threads, and tries again where that can help.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ureq::Agent;

use super::fault::Fault;
use super::prompt::Prompt;
use super::protocol::Completion;
use super::secrets::Secrets;
use super::{DeepError, Endpoint};
use crate::http;

const RETRIES: u32 = 5;
/// It doubles with each retry.
const FIRST_BACK_OFF: Duration = Duration::from_millis(500);
/// A server that asks for more patience than this ends the build.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(20);
const REPLY_BYTES: u64 = 4 << 20;

pub(super) struct Client<'a> {
    endpoint: &'a Endpoint,
    secrets: &'a Secrets,
    agent: Agent,
    begun: Instant,
    /// In milliseconds since `begun`. A limit is the account's, so one `Retry-After` holds back every thread.
    paused_until: AtomicU64,
    is_basic: AtomicBool,
    is_halted: AtomicBool,
}

impl<'a> Client<'a> {
    pub(super) fn new(endpoint: &'a Endpoint, secrets: &'a Secrets) -> Self {
        // A redirect would take the code elsewhere, and with it a key in `x-api-key`, which no client knows to drop.
        let config = http::client().max_redirects(0).http_status_as_error(false).timeout_global(Some(endpoint.timeout));
        Self {
            endpoint,
            secrets,
            agent: config.build().new_agent(),
            begun: Instant::now(),
            paused_until: AtomicU64::new(0),
            is_basic: AtomicBool::new(false),
            is_halted: AtomicBool::new(false),
        }
    }

    /// Sends nothing more. What is under way is paid for, and so is left to finish.
    pub(super) fn halt(&self) {
        self.is_halted.store(true, Ordering::Relaxed);
    }

    /// A [`Fault::Passing`] from here has outlasted the retries.
    pub(super) fn ask(&self, prompt: &Prompt) -> Result<Completion, Fault> {
        let (mut retries, mut not_before) = (0, 0);
        loop {
            self.wait(not_before)?;
            let is_basic = self.is_basic.load(Ordering::Relaxed);
            match self.send(prompt, is_basic) {
                Err(Fault::Rejected(reason)) if !is_basic && self.endpoint.protocol.wants_basic(&reason) => {
                    self.is_basic.store(true, Ordering::Relaxed);
                }
                Err(Fault::Passing { reason, wait: Some(wait) }) if wait > LONGEST_WAIT => {
                    let reason = format!("{reason}; it asks for a wait of {} seconds", wait.as_secs());
                    return Err(Fault::Fatal(DeepError::Unavailable(reason)));
                }
                Err(Fault::Passing { wait, .. }) if retries < RETRIES => {
                    match wait {
                        Some(wait) => drop(self.paused_until.fetch_max(self.after(wait) + 1, Ordering::Relaxed)),
                        // The jitter keeps threads that failed together from returning together.
                        None => {
                            not_before =
                                self.after((FIRST_BACK_OFF * (1 << retries)).mul_f64(1.0 + fastrand::f64() / 4.0))
                        }
                    }
                    retries += 1;
                }
                outcome => return outcome,
            }
        }
    }

    fn after(&self, wait: Duration) -> u64 {
        (self.begun.elapsed() + wait).as_millis() as u64
    }

    fn wait(&self, not_before: u64) -> Result<(), Fault> {
        while !self.is_halted.load(Ordering::Relaxed) {
            if self.after(Duration::ZERO) >= not_before.max(self.paused_until.load(Ordering::Relaxed)) {
                return Ok(());
            }
            sleep(POLL);
        }
        Err(Fault::Fatal(DeepError::Stopped))
    }

    fn send(&self, prompt: &Prompt, is_basic: bool) -> Result<Completion, Fault> {
        let Endpoint { protocol, model, url, key, .. } = self.endpoint;
        let headers = protocol.headers(key.as_deref()).into_iter();
        let request = headers.fold(self.agent.post(url), |request, (name, value)| request.header(name, value));
        let sent = request.send(protocol.request(model, prompt, is_basic).to_string());
        let (head, body) = sent.map_err(Fault::of_transport)?.into_parts();
        let body = body.into_with_config().limit(REPLY_BYTES).read_to_vec();
        let body = body.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if !head.status.is_success() {
            return Err(Fault::of_response(head.status, &head.headers, &self.secrets.blank(&body.unwrap_or_default())));
        }
        body.map(|body| protocol.completion(&body)).map_err(|error| match Fault::of_transport(error) {
            Fault::Passing { reason, .. } => Fault::Rejected(format!("the reply broke off ({reason})")),
            fault => fault,
        })
    }
}
