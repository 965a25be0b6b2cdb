//! The routes by which the page explores a graph. Each reads its query string, then takes the road that a tool takes.

use graphify_api::limits::{ARGUMENT_BYTES, DEFAULT_DEPTH, DEFAULT_ROWS, MAX_DEPTH, MAX_ROWS};
use graphify_api::page::{Filters, Id, Question};
use graphify_api::{RepoPath, Request};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::Error;
use crate::{siblings, tools};

/// Answers a route whose question `read` finds in its query string. With `all=true`, it is about all the repos that
/// are on.
pub fn answer(query: &Value, read: fn(&Parameters) -> Result<Question, Error>) -> Result<Value, Error> {
    let (repo, query) = (RepoPath::from_arguments(query)?, Parameters(query));
    let request = read(&query).map(Request::Page);
    if query.flag("all")? == Some(true) { siblings::everywhere(request) } else { tools::ask(&repo, None, request) }
}

pub fn between(query: &Value) -> Result<Value, Error> {
    let query = Parameters(query);
    let repo = |name| query.name(name)?.ok_or(Error::Parameter { name, expected: "the path of a repo that is on" });
    let question = || Ok(Question::Between { from: repo("from")?, to: repo("to")?, skip: query.skip()? });
    siblings::everywhere(question().map(Request::Page))
}

pub fn slice(query: &Parameters) -> Result<Question, Error> {
    let filters = Filters {
        relations: query.list("relations", "a list of relations, such as calls,imports")?,
        confidence: query.list("confidence", "a list of EXTRACTED and INFERRED")?,
        tests: query.flag("tests")?.unwrap_or(true),
    };
    Ok(Question::Slice { of: query.text("of").map(|_| query.id("of")).transpose()?, filters, skip: query.skip()? })
}

pub fn search(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Search {
        text: query.name("q")?.unwrap_or_default(),
        limit: query.count("limit", DEFAULT_ROWS, MAX_ROWS)?,
    })
}

pub fn symbol(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Details { id: query.id("id")?, skip: query.skip()? })
}

pub fn path(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Chain { from: query.id("from")?, to: query.id("to")? })
}

pub fn impact(query: &Parameters) -> Result<Question, Error> {
    let base = query.name("base")?.map(|base| base.trim().to_owned()).filter(|base| !base.is_empty());
    Ok(Question::Blast { base, depth: query.count("depth", DEFAULT_DEPTH, MAX_DEPTH)?, skip: query.skip()? })
}

pub fn routes(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Routes { skip: query.skip()? })
}

pub fn route(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Way { id: query.id("id")?, skip: query.skip()? })
}

pub fn unused(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Unused { folder: query.name("folder")?.unwrap_or_default(), skip: query.skip()? })
}

pub fn cycles(query: &Parameters) -> Result<Question, Error> {
    Ok(Question::Cycles { skip: query.skip()? })
}

/// A query string, as an object of strings.
pub struct Parameters<'a>(&'a Value);

impl Parameters<'_> {
    fn text(&self, name: &str) -> Option<&str> {
        self.0[name].as_str()
    }

    fn read<T>(
        &self,
        name: &'static str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.text(name).map(|text| parse(text).ok_or(Error::Parameter { name, expected })).transpose()
    }

    fn flag(&self, name: &'static str) -> Result<Option<bool>, Error> {
        self.read(name, "true or false", |text| text.parse().ok())
    }

    fn id(&self, name: &'static str) -> Result<Id, Error> {
        let id = self.text(name).and_then(|text| text.parse().ok());
        id.ok_or(Error::Parameter { name, expected: "an id that another route gave" })
    }

    fn name(&self, name: &'static str) -> Result<Option<String>, Error> {
        self.read(name, "at most 4096 bytes", |text| (text.len() <= ARGUMENT_BYTES).then(|| text.to_owned()))
    }

    fn skip(&self) -> Result<usize, Error> {
        Ok(self.read("skip", "a whole number", |text| text.parse::<u32>().ok())?.unwrap_or(0) as usize)
    }

    fn count(&self, name: &'static str, default: u32, most: u32) -> Result<usize, Error> {
        let count =
            self.read(name, "a whole number above zero", |text| text.parse().ok().filter(|&count| count > 0))?;
        Ok(count.unwrap_or(default).min(most) as usize)
    }

    /// An empty list is not an absent one: it lets nothing through.
    fn list<T: DeserializeOwned>(&self, name: &'static str, expected: &'static str) -> Result<Option<Vec<T>>, Error> {
        self.read(name, expected, |text| serde_json::from_value(text.split_terminator(',').collect()).ok())
    }
}
