//! Sends a plan's requests, a few at a time, and stores each answer as it arrives.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::thread;

use graphify_api::{DeepReport, SkippedFile};

use super::client::Client;
use super::fault::Fault;
use super::plan::{Label, Request, Role};
use super::prompt::{self, NAME_KEY, Prompt, one_line};
use super::protocol::Completion;
use super::secrets::Secrets;
use super::{DeepError, Endpoint};
use crate::summaries::Shelf;
use crate::summaries::log::{FORMAT, Record, Writer};

/// After this many requests in a row without an answer, the server is taken to be down.
const MOST_UNANSWERED: usize = 3;

pub(super) struct Run<'a> {
    pub(super) endpoint: &'a Endpoint,
    pub(super) secrets: &'a Secrets,
    pub(super) shelf: Shelf,
    pub(super) writer: Writer,
    pub(super) report: &'a mut DeepReport,
    pub(super) unanswered: usize,
}

impl Run<'_> {
    /// `progress` hears how many of the requests are done, and says whether to go on.
    pub(super) fn send(&mut self, requests: &[Request], progress: &dyn Fn(usize) -> bool) -> Result<(), DeepError> {
        let client = &Client::new(self.endpoint, self.secrets);
        let mut queue = Queue::new(requests);
        let (sender, answers) = mpsc::channel();
        let (mut under_way, mut done, mut end) = (0, 0, Ok(()));
        thread::scope(|scope| {
            loop {
                if !progress(done) && end.is_ok() {
                    client.halt();
                    end = Err(DeepError::Stopped);
                }
                // The first goes alone, so that a wrong key or address is sent one file and no more.
                let most = if done == 0 { 1 } else { self.endpoint.concurrency };
                while end.is_ok()
                    && under_way < most
                    && let Some(number) = queue.ready.pop_first()
                {
                    let (prompt, sender) = (Prompt::new(&requests[number], &self.shelf, self.secrets), sender.clone());
                    scope.spawn(move || sender.send((number, client.ask(&prompt), prompt.keys)).is_ok());
                    under_way += 1;
                }
                let Some((number, outcome, keys)) = (under_way > 0).then(|| answers.recv().ok()).flatten() else {
                    break;
                };
                (under_way, done) = (under_way - 1, done + 1);
                queue.release(number);
                if let Err(error) = self.receive(&requests[number], &keys, outcome)
                    && end.is_ok()
                {
                    client.halt();
                    end = Err(error);
                }
            }
        });
        end
    }

    fn receive(
        &mut self,
        request: &Request,
        keys: &[String],
        outcome: Result<Completion, Fault>,
    ) -> Result<(), DeepError> {
        let is_unanswered = matches!(outcome, Err(Fault::Passing { .. } | Fault::Silence));
        self.unanswered = if is_unanswered { self.unanswered + 1 } else { 0 };
        let problem = match outcome {
            Ok(Completion { text, input_tokens, output_tokens }) => {
                self.report.input_tokens = self.report.input_tokens.saturating_add(input_tokens);
                self.report.output_tokens = self.report.output_tokens.saturating_add(output_tokens);
                match text {
                    Ok(text) => self.keep(request, keys, &text)?,
                    Err(reason) => Some(reason.to_owned()),
                }
            }
            Err(Fault::Fatal(error)) => return Err(error),
            Err(Fault::Passing { reason, .. } | Fault::Rejected(reason)) => Some(reason),
            Err(Fault::Silence) => Some(format!(
                "no answer within {} seconds; raise GRAPHIFY_TIMEOUT_SECS",
                self.endpoint.timeout.as_secs()
            )),
        };
        let Some((reason, item)) = problem.zip(request.items.first()) else { return Ok(()) };
        if self.unanswered >= MOST_UNANSWERED {
            return Err(DeepError::Unavailable(reason));
        }
        let path = if item.role == Role::Community { &item.label.id } else { &item.label.path };
        self.report.failed.push(SkippedFile { path: path.clone(), reason });
        Ok(())
    }

    /// Stores the summaries that `text` has, and says what it lacks.
    fn keep(&mut self, request: &Request, keys: &[String], text: &str) -> Result<Option<String>, DeepError> {
        let Some(answers) = prompt::answers(text) else { return Ok(Some("the reply holds no JSON object".to_owned())) };
        let answer = |key: &str| one_line(&self.secrets.blank(answers.get(key)?.as_str()?));
        let records = request.items.iter().zip(keys).filter_map(|(item, key)| {
            let Label { id, path, digest } = item.label.clone();
            let name = if item.role == Role::Community { Some(answer(NAME_KEY)?) } else { None };
            let model = self.endpoint.model.clone();
            Some(Record { format: FORMAT, id, path, digest, model, prompt: prompt::VERSION, name, text: answer(key)? })
        });
        let records: Vec<Record> = records.collect();
        let (asked, given) = (request.items.len(), records.len());
        self.store(records)?;
        self.report.written += given;
        Ok((given < asked).then(|| format!("the reply has {given} of the {asked} summaries that were asked for")))
    }

    /// Files what was written for the same text elsewhere under these labels too, where an edit will leave it stale.
    pub(super) fn adopt(&mut self, labels: Vec<Label>) -> Result<(), DeepError> {
        let copies = labels.into_iter().filter_map(|Label { id, path, digest }| {
            let record = self.shelf.about(&digest).find(|record| self.endpoint.wrote(record))?;
            let is_filed =
                self.shelf.last_for(&id).is_some_and(|last| last.digest == digest && self.endpoint.wrote(last));
            (!is_filed).then(|| Record { id, path, ..record.clone() })
        });
        self.store(copies.collect())
    }

    fn store(&mut self, records: Vec<Record>) -> Result<(), DeepError> {
        self.writer.append(&records)?;
        records.into_iter().for_each(|record| self.shelf.add(record));
        Ok(())
    }
}

/// The requests whose turn has come, because all that they quote has been answered or has failed.
struct Queue {
    ready: BTreeSet<usize>,
    /// For each request, how many it still waits for.
    waits: Vec<usize>,
    followers: Vec<Vec<usize>>,
}

impl Queue {
    fn new(requests: &[Request]) -> Self {
        let mut followers = vec![Vec::new(); requests.len()];
        for (number, request) in requests.iter().enumerate() {
            request.after.iter().for_each(|&earlier| followers[earlier].push(number));
        }
        let waits: Vec<usize> = requests.iter().map(|request| request.after.len()).collect();
        Self { ready: (0..waits.len()).filter(|&number| waits[number] == 0).collect(), waits, followers }
    }

    fn release(&mut self, number: usize) {
        for &follower in &self.followers[number] {
            self.waits[follower] -= 1;
            if self.waits[follower] == 0 {
                self.ready.insert(follower);
            }
        }
    }
}
