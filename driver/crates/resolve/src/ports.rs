//! What a file offers to a framework, or asks of one. Ports of different files are joined by their keys, later.

use crate::{Decl, Edge, HOLE, SymbolId, Unresolved};
use bitcode::{Decode, Encode};
use graphify_facts::{Flags, Name, Symbol, Through};

/// Starts a URL that is written as a route's name: `reverse("login")` is this and `login`.
pub const NAMED_URL: char = '\u{2}';
/// The method of a route or a request that has no fixed one.
pub const ANY_METHOD: &str = "ANY";

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Port {
    Route(Route),
    Mount(Mount),
    Request(Request),
    /// `handler` runs for each consumer of `key`, as a listener does for an event or a job for its queue.
    Provides {
        through: Option<Through>,
        key: Name,
        handler: SymbolId,
        is_test: bool,
    },
    Consumes {
        /// `None` for a plain call, as of a template's filter.
        through: Option<Through>,
        key: Name,
        owner: SymbolId,
        line: u32,
        is_test: bool,
    },
}

impl Port {
    pub fn encode_all(ports: &[Self]) -> Vec<u8> {
        bitcode::encode(ports)
    }

    pub fn decode_all(bytes: &[u8]) -> Option<Vec<Self>> {
        bitcode::decode(bytes).ok()
    }
}

/// What joining the ports of all files adds to one of them.
#[derive(Debug, Default)]
pub struct Joined {
    pub routes: Vec<Symbol>,
    pub edges: Vec<Edge>,
    /// Requests that may mean the route of each name.
    pub possible: Vec<Unresolved>,
}

/// A URL that a router serves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Route {
    /// Any name that is the same wherever that router is meant. One that is mounted nowhere serves at `/`.
    pub router: Name,
    /// In upper case.
    pub method: String,
    /// Below the router's prefix. `{id}` is one segment, `{#id}` a number, and `{*rest}` all that follows.
    /// `{*_}` is that too, and is left out of the route's name.
    pub path: String,
    /// What code calls it to get its URL, or nothing.
    pub name: String,
    pub handlers: Vec<SymbolId>,
    pub line: u32,
    pub is_test: bool,
}

impl Route {
    /// A route that is declared in `owner`, on a line of the file being resolved.
    pub fn new(router: Name, method: &str, path: String, owner: Decl<'_>, line: u32) -> Self {
        Self { router, method: method.to_uppercase(), path, line, is_test: owner.has(Flags::TEST), ..Self::default() }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Adds what runs for it: its handler first, then any guards.
    pub fn handled_by<'a>(mut self, handlers: impl IntoIterator<Item = Decl<'a>>) -> Self {
        self.handlers.extend(handlers.into_iter().filter_map(Decl::symbol));
        self
    }
}

/// One router below another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Mount {
    pub parent: Name,
    pub child: Name,
    /// Spelled as [`Route::path`]. A [`HOLE`] in it becomes a segment that is not known.
    pub prefix: String,
    /// What goes before the names of the child's routes: `admin:`.
    pub name_prefix: String,
    /// What also runs for each of the child's routes.
    pub guards: Vec<SymbolId>,
    pub is_test: bool,
    /// It counts only if the child has no other mount.
    pub is_fallback: bool,
}

impl Mount {
    /// A mount that is made in `owner`.
    pub fn new(parent: Name, child: Name, prefix: String, owner: Decl<'_>) -> Self {
        Self { parent, child, prefix, is_test: owner.has(Flags::TEST), ..Self::default() }
    }
}

/// A call that asks for a URL.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Request {
    pub owner: SymbolId,
    /// In upper case.
    pub method: String,
    /// With a [`HOLE`] for each unknown part, or starting with [`NAMED_URL`].
    pub url: String,
    pub line: u32,
    pub is_test: bool,
    /// It only looks like a request, and so makes no more than a possible call.
    pub is_guess: bool,
}

/// What a framework's rule reads from a call that makes a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asked {
    /// Each in any case. One with a [`HOLE`] is [`ANY_METHOD`].
    pub methods: Vec<String>,
    pub urls: Vec<String>,
}

impl Asked {
    pub fn new(method: &str, urls: Vec<String>) -> Self {
        Self { methods: vec![method.to_owned()], urls }
    }

    /// Each method with each URL of which anything is known.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (String, &String)> {
        let urls = || self.urls.iter().filter(|url| url.contains(|c| c != HOLE));
        let method = |method: &String| if method.contains(HOLE) { ANY_METHOD.into() } else { method.to_uppercase() };
        self.methods.iter().flat_map(move |it| urls().map(move |url| (method(it), url)))
    }
}
