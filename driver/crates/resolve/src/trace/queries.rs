//! The questions that rules ask of a trace.

use super::Source;
use super::term::Frame;
use crate::edges::targets::Targets;
use crate::{Ask, Call, CallSite, Decl, Evaluator, Path, Term, Ty};
use graphify_facts::{Flow, Handover, Name, Relation, Space};

impl<'a> Evaluator<'a> {
    /// The library's names that `term` comes from. For the repo's type or a value of it, those of its bases.
    pub fn paths(&self, term: Term<'a>) -> Vec<Path<'a>> {
        let of_source = |source: &Source<'a>| match *source {
            Source::Outside(path) => vec![path],
            Source::Call(Call { callee: named, .. }) | Source::Instance(named) => {
                self.deeper(|| self.paths(named)).unwrap_or_default()
            }
            Source::Def(decl, _) if decl.kind().has_members() => self.outside_bases(decl),
            _ => Vec::new(),
        };
        self.apart(|| {
            self.memoised(&self.paths, Self::key(term), &[], || {
                self.list(&self.sources(term).iter().flat_map(of_source).take(super::MAX_SOURCES).collect::<Vec<_>>())
            })
        })
        .to_vec()
    }

    /// Whether `term` is the library's `path`, a value of it, or the repo's subtype of it.
    pub fn is(&self, term: Term<'a>, path: &str) -> bool {
        self.paths(term).iter().any(|it| it.is(path))
    }

    /// Whether `term` comes from anything at or below the library's `path`.
    pub fn is_within(&self, term: Term<'a>, path: &str) -> bool {
        self.paths(term).iter().any(|it| it.is_within(path))
    }

    /// The library's types that a type of the repo's derives from, directly or through the repo's own.
    pub fn outside_bases(&self, class: Decl<'a>) -> Vec<Path<'a>> {
        let lineage = self.apart(|| self.lineage(self.this(class)));
        let classes = lineage.into_iter().filter_map(Ty::class).filter(|class| !class.is_library());
        let bases = classes
            .flat_map(|class| class.unit.items(class.def().bases).iter().map(move |&it| Term::new(class.unit, it)));
        bases
            .filter(|&base| self.apart(|| self.value_of(base)).class().is_none_or(Decl::is_library))
            .flat_map(|base| self.paths(base))
            .collect()
    }

    /// The repo's functions, types and modules that `term` may be.
    pub fn definitions(&self, term: Term<'a>) -> Vec<Decl<'a>> {
        let mut definitions = Vec::new();
        for source in self.sources(term) {
            if let Source::Def(decl, _) = *source
                && !definitions.contains(&decl)
            {
                definitions.push(decl);
            }
        }
        definitions
    }

    /// The method or field of this name that the repo defines for a type, in it or in one of its bases.
    pub fn method(&self, class: Decl<'a>, name: &str) -> Option<Decl<'a>> {
        let ask = Ask { unit: class.unit, name: Name::of(name), space: Space::VALUE | Space::FIELD };
        let Ty::Defs(found) = self.apart(|| self.member(self.instance(self.meaning(class), &[]), ask))? else {
            return None;
        };
        found.iter().map(|it| it.decl).find(|decl| decl.symbol().is_some())
    }

    /// The members that the repo defines in a type and in its bases, nearest first.
    pub fn members(&self, class: Decl<'a>) -> impl Iterator<Item = Decl<'a>> + use<'a> {
        let classes = self
            .apart(|| self.lineage(self.this(class)))
            .into_iter()
            .filter_map(Ty::class)
            .filter(|it| !it.is_library());
        classes.flat_map(|class| {
            class.every_entry().iter().filter_map(move |entry| crate::lookup::scopes::defined(class.unit, entry))
        })
    }

    /// The library's calls and the constructions whose result `term` may be.
    pub fn makers(&self, term: Term<'a>) -> Vec<Call<'a>> {
        let maker = |source: &Source<'a>| if let Source::Call(call) = *source { Some(call) } else { None };
        self.sources(term).iter().filter_map(maker).collect()
    }

    /// The nodes that run when a framework calls `handler`.
    ///
    /// `guard(show)` stands for `show`. A closure has no node, so what it calls stands for it.
    pub fn handlers(&self, handler: Term<'a>) -> Vec<Decl<'a>> {
        let wrapped = Call::of(handler).into_iter().flat_map(Call::positional);
        let is_function =
            |&arg: &Term<'a>| Call::of(arg).is_some() || self.definitions(arg).iter().any(|it| it.kind().is_callable());
        let mut handlers: Vec<_> = wrapped
            .filter(is_function)
            .flat_map(|arg| self.deeper(|| self.handlers(arg)).unwrap_or_default())
            .collect();
        if !handlers.is_empty() {
            return handlers;
        }
        for source in self.sources(handler) {
            let Source::Def(decl, made) = *source else { continue };
            // The calls in `const show = wrap(() => ...)` belong to `show`.
            let variable = || decl.outwards().find(|it| it.symbol().is_some()).filter(|it| it.kind().holds_value());
            match decl.symbol().map(|_| decl).or_else(variable) {
                Some(decl) => handlers.push(decl),
                None if decl.kind().is_callable() => {
                    handlers.extend(calls_in(decl, made.frame).flat_map(|site| self.callees(site.call)));
                }
                None => {}
            }
        }
        handlers
    }

    /// The repo's functions and types that `call` runs.
    pub fn callees(&self, call: Call<'a>) -> Vec<Decl<'a>> {
        let mut targets = Targets::new();
        self.apart(|| self.find_in(call.callee).map(|callee| self.targets(callee, call.args, &mut targets)));
        targets.retain(|&mut (relation, target)| relation != Relation::References && target.symbol().is_some());
        targets.into_iter().map(|(_, target)| target).collect()
    }

    /// The calls in a function's body, closures included.
    pub fn calls_in(&self, function: Decl<'a>) -> impl Iterator<Item = CallSite<'a>> {
        calls_in(function, None)
    }

    /// The calls of `name` that pass values on in the file being resolved, also implied ones: `table["a"] = handler`.
    pub fn own_calls(&self, name: Name) -> Vec<Call<'a>> {
        let Some(unit) = self.own_unit() else { return Vec::new() };
        let keys = [false, true].map(|is_test| Flow::key(unit.family(), Handover::Call, name, is_test));
        let flows = keys.into_iter().flat_map(|key| unit.flows(key));
        flows.filter_map(|flow| Call::of(Term::new(unit, flow.target))).collect()
    }

    /// The calls in the bodies of the repo's functions that `call` runs, with its arguments for their parameters.
    pub fn calls_through(&self, call: Call<'a>) -> impl Iterator<Item = CallSite<'a>> {
        self.enter(call).into_iter().flat_map(|frame| calls_in(frame.body(), Some(frame)))
    }

    /// A name for one value, the same from every file that traces to it. Routers are told apart by it.
    pub fn identity(&self, source: Source<'a>) -> Option<Name> {
        let of_def = |decl: Decl<'a>| decl.unit.path_name.child(Name(decl.def().key.0.into()));
        match source {
            Source::Call(Call { term, .. }) | Source::Collection(term) => Some(term.unit.identity(term.expr)),
            Source::Def(decl, _) | Source::Variable(decl) => Some(of_def(decl)),
            Source::Param(function, index) => Some(of_def(function).child(Name(index as u64))),
            _ => None,
        }
    }
}

pub(crate) fn calls_in<'a>(function: Decl<'a>, frame: Option<&'a Frame<'a>>) -> impl Iterator<Item = CallSite<'a>> {
    let unit = function.unit;
    function.call_sites().filter_map(move |site| {
        let call = Call::of(Term { unit, expr: site.expr, frame })?;
        Some(CallSite { call, owner: unit.decl(site.owner), scope: unit.decl(site.scope), line: site.line })
    })
}
