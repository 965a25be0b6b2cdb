//! Asking the frameworks about a file, and crediting a request to whoever gave a wrapper its URL.

use crate::trace::queries::calls_in;
use crate::{Asked, Call, CallSite, Decl, Edges, Evaluator, NAMED_URL, Port, Request, Term, Ty, Unit};
use graphify_facts::{DefId, Flags, Name, Relation, Through};
use rustc_hash::FxHashSet;

/// How many of the project's own functions may lie between a URL and the library that requests it.
const MAX_WRAPPERS: u32 = 4;

impl Edges {
    pub fn port(&mut self, port: Port) {
        self.0.ports.push(port);
    }

    /// Adds a call that a framework makes on behalf of `source`, on a line of the file being resolved.
    pub fn hand_over(&mut self, source: Decl<'_>, through: Through, target: Decl<'_>, line: u32) {
        self.push(source, Relation::Calls, target, true, line, Some(through));
    }

    /// Says that `handler` runs for whoever [`Edges::consumes`] the same key.
    pub fn provides(&mut self, handler: Decl<'_>, through: impl Into<Option<Through>>, key: Name) {
        let (through, is_test) = (through.into(), handler.has(Flags::TEST));
        self.0.ports.extend(handler.symbol().map(|handler| Port::Provides { through, key, handler, is_test }));
    }

    pub fn consumes(&mut self, site: CallSite<'_>, through: impl Into<Option<Through>>, key: Name) {
        self.consumes_at(site.owner, through, key, site.line);
    }

    /// The same where there is no call, but a line of `owner`.
    pub fn consumes_at(&mut self, owner: Decl<'_>, through: impl Into<Option<Through>>, key: Name, line: u32) {
        let (through, is_test) = (through.into(), owner.has(Flags::TEST));
        self.0.ports.extend(owner.symbol().map(|owner| Port::Consumes { through, key, owner, line, is_test }));
    }

    /// Adds the requests that `owner` makes on a line.
    pub fn requests(&mut self, owner: Decl<'_>, asked: &Asked, line: u32) {
        self.ask(owner, asked, line, false);
    }

    fn ask(&mut self, owner: Decl<'_>, asked: &Asked, line: u32, is_guess: bool) {
        let (Some(owner), is_test) = (owner.symbol(), owner.has(Flags::TEST)) else { return };
        let request =
            |(method, url): (String, &String)| Request { owner, method, url: url.clone(), line, is_test, is_guess };
        self.0.ports.extend(asked.pairs().map(request).map(Port::Request));
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn ask_frameworks(&self, unit: &'a Unit<'a>, edges: &mut Edges) {
        let frameworks = self.frameworks();
        if frameworks.is_empty() {
            return;
        }
        frameworks.iter().for_each(|framework| framework.file(self, unit, edges));
        for decl in (1..unit.facts.defs.len() as u32).map(|id| unit.decl(DefId(id))) {
            self.next_site();
            frameworks.iter().for_each(|framework| framework.definition(self, decl, edges));
        }
        let has_urls = unit.facts.texts().any(|text| text.contains('/'));
        let mut unread = Vec::new();
        for site in calls_in(unit.root(), None) {
            self.next_site();
            let ports = edges.0.ports.len();
            frameworks.iter().for_each(|framework| framework.call(self, site, edges));
            match self.request(site.call) {
                Some(asked) => edges.requests(site.owner, &asked, site.line),
                None if has_urls || site.owner.has(Flags::TEST) => {
                    self.wrapped_requests(site, site.call, MAX_WRAPPERS, edges)
                }
                None => continue,
            }
            if edges.0.ports.len() == ports {
                unread.extend(self.guessed_request(site.call).map(|asked| (site, asked)));
            }
        }
        // In `client.get("/users").send()`, a rule may have read the request from another call of the chain.
        let requests =
            || edges.0.ports.iter().filter_map(|it| if let Port::Request(it) = it { Some(it) } else { None });
        let lines: FxHashSet<_> = requests().map(|it| it.line).collect();
        let urls: FxHashSet<_> = requests().map(|it| (Some(it.owner), it.url.clone())).collect();
        for (site, mut asked) in unread.into_iter().filter(|(site, _)| !lines.contains(&site.line)) {
            asked.urls.retain(|url| !urls.contains(&(site.owner.symbol(), url.clone())));
            edges.ask(site.owner, &asked, site.line, true);
        }
    }

    /// `this.$http.post("/users")`, by a client that no rule knows or a wrapper that could not be followed.
    fn guessed_request(&self, call: Call<'a>) -> Option<Asked> {
        let (verb, receiver) = (call.named(&["get", "post", "put", "patch", "delete"])?, call.receiver()?);
        let mut urls = self.texts(call.arg(0)?);
        urls.retain(|url| url.contains('/'));
        let is_collection = || self.apart(|| self.value_of(receiver)).class().is_some_and(Decl::is_stub);
        (!urls.is_empty() && !is_collection()).then(|| Asked::new(verb, urls))
    }

    /// The request that `call` itself makes, if any framework knows it as one.
    pub fn request(&self, call: Call<'a>) -> Option<Asked> {
        self.frameworks().iter().find_map(|framework| framework.request(self, call))
    }

    /// In `api.get("/users")`, the `fetch` is inside the project's `get`, but the request is that of its caller.
    fn wrapped_requests(&self, site: CallSite<'a>, call: Call<'a>, depth: u32, edges: &mut Edges) {
        // A URL that arrives by a parameter belongs to whoever passes it.
        let has_url =
            || self.without_flow(|| call.args.values.iter().any(|arg| self.holds_url(call.term.with(arg.value))));
        // A closure has no node, and is no callee: `const get = useCallback((url) => fetch(url))`.
        let is_closure = || matches!(self.value_of(call.callee), Ty::Defs([only]) if only.decl.name() == Name::NONE);
        if depth == 0 || call.args.values.is_empty() || !has_url() || (self.callees(call).is_empty() && !is_closure()) {
            return;
        }
        // A request that is the same for every caller is the wrapper's own.
        for inner in self.calls_through(call).filter(|inner| inner.term.has_param()) {
            let for_anyone = || self.request(Call::of(Term::new(inner.term.unit, inner.term.expr))?);
            match self.request(inner.call) {
                Some(asked) if for_anyone().as_ref() == Some(&asked) => {}
                Some(asked) => edges.requests(site.owner, &asked, site.line),
                None => self.wrapped_requests(site, inner.call, depth - 1, edges),
            }
        }
    }

    fn holds_url(&self, value: Term<'a>) -> bool {
        let is_url = |value| self.texts(value).iter().any(|text| text.contains(['/', NAMED_URL]));
        is_url(value)
            || ["url", "path", "uri", "endpoint"].into_iter().any(|key| self.field(value, key).is_some_and(is_url))
    }
}
