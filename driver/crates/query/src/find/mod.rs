//! `find`: definitions by a plain question, by name or by a pattern, and whether a note's names exist.

mod candidates;
mod mentions;
mod name;
mod pattern;
mod request;
mod scope;
mod verify;
mod words;

use std::time::Instant;

use graphify_api::{Answer, FindMode, FindRequest, Findings, NotFound, Reply};
use graphify_index::{Index, Result};
use graphify_search::Model;

use crate::Query;
use crate::cuts::Cuts;
pub use candidates::match_masked;
pub use pattern::{PatternError, check_pattern};
use scope::Scope;

impl Query<'_> {
    /// The reply of `graphify_find`, from the `index` that this query opened. Work that `deadline` cuts short is
    /// marked `incomplete`.
    pub fn find(self, index: &Index, request: &FindRequest, deadline: Option<Instant>) -> Result<Reply> {
        self.search_with(index, request, Model::in_user_cache().ok().as_ref(), deadline)
    }

    /// The same without re-ranking, for what a person is waiting on as they type or send a message.
    pub(crate) fn findings(&self, index: &Index, request: &FindRequest, deadline: Option<Instant>) -> Result<Reply> {
        self.search_with(index, request, None, deadline)
    }

    fn search_with(
        &self,
        index: &Index,
        request: &FindRequest,
        model: Option<&Model>,
        deadline: Option<Instant>,
    ) -> Result<Reply> {
        let scope = match self.scope(request.within.as_deref())? {
            Ok(scope) => scope,
            Err(message) => return Ok(self.refusal(message)),
        };
        let deadline = deadline.or(Some(self.deadline.0));
        let cuts = Cuts::new(request.row_limit());
        let mut finder = Finder { query: self, scope, deadline, cuts, notices: Vec::new() };
        let findings = match request.mode {
            FindMode::Words => finder.words(index, &request.query, model),
            FindMode::Name => finder.name(&request.query),
            FindMode::Verify => finder.verify(&request.query),
            FindMode::Regex => match pattern::compile(&request.query) {
                Ok(pattern) => finder.lines(&pattern),
                Err(error) => return Ok(self.refusal(error.to_string())),
            },
        }?;
        let findings = Findings { omitted: finder.cuts.omitted, ..findings };
        Ok(self.reply(Answer::Find(findings), finder.notices))
    }

    fn refusal(&self, message: String) -> Reply {
        self.reply(Answer::NotFound(NotFound { message, suggestions: Vec::new() }), Vec::new())
    }
}

/// The work on one search.
struct Finder<'a> {
    query: &'a Query<'a>,
    scope: Scope,
    deadline: Option<Instant>,
    cuts: Cuts,
    notices: Vec<String>,
}

impl Finder<'_> {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
