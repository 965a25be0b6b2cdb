//! Following a value back to where it comes from.
//!
//! The evaluator says what type a value has. A trace says which value it is: this text, that function, the result of
//! that library call. For `requests.get(URL + path)` it follows `URL` to its initialiser and `path` to the argument of
//! the call being read, and finds that `requests` is an import. It asks the evaluator what names mean, and goes through
//! variables, fields, parameters and returned values itself. Frameworks and calls of function values use it.

mod collections;
mod names;
pub(crate) mod path;
pub(crate) mod queries;
pub(crate) mod term;
pub(crate) mod text;

use crate::{Call, Candidate, Decl, Evaluator, Path, Term, Ty};
use graphify_facts::{Expr, Flags, Handover, Kind, Name, Op};
use term::Frame;

/// A value with more sources than this says too little about any of them.
const MAX_SOURCES: usize = 96;
/// How many calls a trace follows into each other.
const MAX_FRAMES: usize = 6;

/// Where a value comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Unknown,
    Text(&'a str),
    /// An [`Expr::Concat`].
    Concat(Term<'a>),
    /// A list, a map or a tuple as it is written. [`Evaluator::items`] takes it apart.
    Collection(Term<'a>),
    /// The result of a library's function, or a new object.
    Call(Call<'a>),
    /// A function, a type, a module or an object literal. The term says for which call it was made.
    Def(Decl<'a>, Term<'a>),
    /// A variable or field on the way. What it holds follows.
    Variable(Decl<'a>),
    /// A value of the type that the term names.
    Instance(Term<'a>),
    /// A parameter to which no known call gives anything.
    Param(Decl<'a>, usize),
    Outside(Path<'a>),
}

type Sources<'a> = Vec<Source<'a>>;

impl<'a> Evaluator<'a> {
    /// Everything that `term` may come from.
    pub fn sources(&self, term: Term<'a>) -> &'a [Source<'a>] {
        let work = || {
            let mut found = Sources::new();
            self.trace(term, &mut found);
            if found.len() > MAX_SOURCES {
                found.splice(MAX_SOURCES.., [Source::Unknown]);
            }
            self.list(&found)
        };
        self.apart(|| self.memoised(&self.sources, Self::key(term), &[], work))
    }

    fn follow(&self, term: Term<'a>, found: &mut Sources<'a>) {
        found.extend(self.sources(term));
    }

    fn trace(&self, term: Term<'a>, found: &mut Sources<'a>) {
        let unit = term.unit;
        match unit.facts.sourced(term.expr) {
            Expr::Unknown => found.push(Source::Unknown),
            Expr::Nothing | Expr::Builtin(_) => {}
            Expr::Str(text) => found.push(unit.text(text).map_or(Source::Unknown, Source::Text)),
            Expr::Concat(_) => found.push(Source::Concat(term)),
            Expr::Record(_) | Expr::Tuple(_) => found.push(Source::Collection(term)),
            Expr::Sourced { ty, source } => {
                self.follow(term.with(source), found);
                found.extend(self.sources(term.with(ty)).iter().filter(|it| matches!(it, Source::Instance(_))));
            }
            Expr::Instance { of, args } => found.push(match unit.expr(of) {
                Expr::Builtin(_) if args.is_empty() => Source::Unknown,
                Expr::Builtin(_) => Source::Collection(term),
                Expr::Def(def) if unit.decl(def).name() == Name::NONE => Source::Def(unit.decl(def), term),
                _ => Source::Instance(term.with(of)),
            }),
            Expr::Union(parts) | Expr::Intersection(parts) => {
                unit.items(parts).iter().for_each(|&part| self.follow(term.with(part), found));
            }
            Expr::TypeOf(value)
            | Expr::Narrow { value, .. }
            | Expr::Exclude { value, .. }
            | Expr::Assigned { value, .. } => {
                self.follow(term.with(value), found);
            }
            Expr::Or(first, second) => {
                self.follow(term.with(first), found);
                if found.iter().all(|it| matches!(it, Source::Unknown | Source::Param(..))) {
                    self.follow(term.with(second), found);
                }
            }
            Expr::Def(def) => self.trace_definition(unit.decl(def), term, found),
            Expr::This(def) | Expr::Super(def) => found.push(Source::Def(unit.decl(def), term)),
            Expr::Param { def, index } => self.trace_param(unit.decl(def), index as usize, term, found),
            Expr::Call { .. } => Call::of(term).into_iter().for_each(|call| self.trace_call(call, found)),
            Expr::Element(of) => self.trace_elements(term.with(of), found),
            Expr::Item { of, index } => self.trace_item(term.with(of), index as usize, found),
            Expr::Op { op, operands } => match (op, unit.items(operands)) {
                (Op::Await, &[value, ..]) => self.follow(term.with(value), found),
                (Op::Index, &[of, key, ..]) => self.trace_index(term.with(of), term.with(key), found),
                _ => self.trace_name(term, found),
            },
            _ => self.trace_name(term, found),
        }
    }

    /// `made` is any term of the call for which a closure or a literal is read.
    fn trace_definition(&self, decl: Decl<'a>, made: Term<'a>, found: &mut Sources<'a>) {
        if !decl.kind().holds_value() {
            return found.push(Source::Def(decl, made));
        }
        found.push(Source::Variable(decl));
        self.trace_body(decl, Term { frame: made.frame, ..decl.initialiser() }, found);
        self.stored(decl, Handover::Assign).iter().for_each(|&value| self.follow(value, found));
    }

    /// What a function returns or a variable starts with, and its written type.
    fn trace_body(&self, decl: Decl<'a>, body: Term<'a>, found: &mut Sources<'a>) {
        self.follow(body, found);
        found.extend(self.sources(body.with(decl.def().ty)).iter().filter(|it| matches!(it, Source::Instance(_))));
    }

    fn trace_param(&self, function: Decl<'a>, index: usize, term: Term<'a>, found: &mut Sources<'a>) {
        let default =
            function.params().get(index).map(|param| term.with(param.default)).filter(|it| it.expr.is_known());
        if let Some(frame) = term.frame.and_then(|frame| frame.of(function)) {
            return match frame.given(index) {
                Some(given) if given.is_empty() => default.into_iter().for_each(|it| self.follow(it, found)),
                Some(given) => given.into_iter().for_each(|it| self.follow(it, found)),
                None => found.push(Source::Unknown),
            };
        }
        // Texts are not taken from several callers, since one's method would be paired with another's URL. The
        // parameter stands for those, and for whatever else may be passed.
        self.following(|| {
            let passed = self.passed(function, index);
            let given = passed.iter().flat_map(|&given| self.sources(given));
            found.extend(given.filter(|&&source| passed.len() == 1 || !self.is_text(source)));
        });
        found.push(Source::Param(function, index));
        default.into_iter().for_each(|it| self.follow(it, found));
    }

    fn trace_call(&self, call: Call<'a>, found: &mut Sources<'a>) {
        if let Some(term) = self.frameworks().iter().find_map(|framework| framework.passes_on(self, call)) {
            return self.follow(term, found);
        }
        let frames = self.enter(call);
        if frames.is_empty() {
            found.push(Source::Call(call));
            self.trace_look_up(call, found);
        }
        for frame in frames {
            let function = frame.body();
            self.trace_body(function, Term { frame: Some(frame), ..function.initialiser() }, found);
        }
    }

    /// The repo's functions that `call` runs, each ready to have its body read for that call.
    pub(crate) fn enter(&self, call: Call<'a>) -> Vec<&'a Frame<'a>> {
        let stack = || call.term.frame.into_iter().flat_map(Frame::stack);
        let callee = self.apart(|| self.value_of(call.callee));
        let mut functions: Vec<(Candidate<'a>, Option<&'a Frame<'a>>)> = Vec::new();
        for &callee in callee.alternatives() {
            if let Ty::Defs(candidates) = callee {
                functions.extend(self.apart(|| self.select(candidates, call.args)).into_iter().map(|it| (it, None)));
            }
        }
        // Only a trace knows in which call a closure was made, what a variable of a function type holds, and which
        // object stands behind an interface.
        let is_declared = |it: Decl<'a>| it.kind() == Kind::Method && !it.is_library() && !is_function(it);
        let is_made = |it: Decl<'a>| it.name() == Name::NONE || it.outwards().skip(1).any(is_function);
        if functions.iter().any(|(it, _)| is_made(it.decl) || is_declared(it.decl)) {
            let traced = self.sources(call.callee).iter().filter_map(|source| match *source {
                Source::Def(decl, made) if is_function(decl) => Some((Candidate::plain(decl), made.frame)),
                _ => None,
            });
            functions = Some(traced.collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(functions);
        }
        functions.retain(|(it, _)| is_function(it.decl) && stack().all(|frame| frame.function.decl != it.decl));
        functions.truncate(if stack().count() < MAX_FRAMES { MAX_FRAMES } else { 0 });
        functions.into_iter().map(|(function, outer)| &*self.arena.alloc(Frame { function, call, outer })).collect()
    }
}

/// Whether `decl` is a function of the repo's that has a body.
fn is_function(decl: Decl<'_>) -> bool {
    matches!(decl.kind(), Kind::Function | Kind::Method)
        && !decl.is_library()
        && !decl.has(Flags::ABSTRACT | Flags::DECLARATION)
}
