//! Handles on an expression and on a call, each with the call for whose sake it is read.

use crate::infer::overloads::pairing;
use crate::{Args, Candidate, Decl, Unit};
use graphify_facts::{Arg, Expr, ExprId, Name, Passing};
use smallvec::SmallVec;

/// An expression in some file.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub unit: &'a Unit<'a>,
    pub expr: ExprId,
    pub(crate) frame: Option<&'a Frame<'a>>,
}

/// One call of a function whose body is being read. In that body, a parameter is this call's argument and no other's.
pub(crate) struct Frame<'a> {
    pub function: Candidate<'a>,
    pub call: Call<'a>,
    /// The call in which the function was made, if it is a closure.
    pub outer: Option<&'a Frame<'a>>,
}

impl<'a> Frame<'a> {
    /// This call and those that led to it.
    pub fn stack(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |frame| frame.call.term.frame)
    }

    /// The call of `function` that this is, or that this closure was made in.
    pub fn of(&'a self, function: Decl<'a>) -> Option<&'a Self> {
        std::iter::successors(Some(self), |frame| frame.outer).find(|frame| frame.body() == function)
    }

    /// The function whose body is read. `api.MapOrders()` calls a form of it that lacks the first parameter.
    pub fn body(&self) -> Decl<'a> {
        let form = self.function.decl;
        let whole = form.def().node.filter(|_| form.name() == Name::NONE).map(|whole| form.unit.decl(whole));
        whole.filter(|whole| whole.params().len() == form.params().len() + 1).unwrap_or(form)
    }

    /// [`Call::given`] for a parameter of [`Frame::body`].
    pub fn given(&self, param: usize) -> Option<SmallVec<[Term<'a>; 1]>> {
        match param.checked_sub(usize::from(self.body() != self.function.decl)) {
            Some(param) => self.call.given(self.function, param),
            None => Some(SmallVec::from_buf([self.call.receiver()?])),
        }
    }
}

impl<'a> Term<'a> {
    pub fn new(unit: &'a Unit<'a>, expr: ExprId) -> Self {
        Self { unit, expr, frame: None }
    }

    /// Another expression of the same file, read for the same call.
    pub fn with(self, expr: ExprId) -> Self {
        Self { expr, ..self }
    }

    /// The value that it was given, if its type is written or fixed apart from that: `mux` in `var h Handler = mux`.
    pub fn source(self) -> Option<Self> {
        let Expr::Sourced { source, .. } = self.unit.facts.sourced(self.expr) else { return None };
        Some(self.with(source))
    }

    /// The parts of a concatenation, or the alternatives of a union.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let parts =
            [self.unit.facts.sourced(self.expr), self.unit.expr(self.expr)].into_iter().find_map(|expr| match expr {
                Expr::Concat(parts) | Expr::Union(parts) => Some(self.unit.items(parts)),
                _ => None,
            });
        parts.unwrap_or_default().iter().map(move |&part| self.with(part))
    }

    /// Whether it is made from a parameter, so that it can differ from call to call.
    pub fn has_param(self) -> bool {
        self.unit.facts.has_param(self.expr)
    }

    /// The last name that is written in it: `get` for `app.get`.
    pub fn name(self) -> Option<Name> {
        self.unit.facts.written_name(self.expr).map(|(name, _)| name)
    }
}

/// A call as it is written, or a decorator, which may have no brackets.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub term: Term<'a>,
    pub callee: Term<'a>,
    pub args: Args<'a>,
}

impl<'a> Call<'a> {
    /// The call that `term` is, whatever the language makes of its result.
    pub fn of(term: Term<'a>) -> Option<Self> {
        if let Expr::Sourced { source: inner, .. } | Expr::Or(inner, _) = term.unit.facts.sourced(term.expr)
            && let Some(call) = (inner < term.expr).then(|| Self::of(term.with(inner))).flatten()
        {
            return Some(call);
        }
        let (callee, args) = Args::of(term.unit, term.expr)?;
        Some(Self { term, callee: term.with(callee), args })
    }

    /// `@cached` is taken for `@cached()`.
    pub fn of_decorator(term: Term<'a>) -> Self {
        Self::of(term).unwrap_or(Self { term, callee: term, args: Args::none(term.unit) })
    }

    /// The name by which the callee is written.
    pub fn name(self) -> Name {
        self.callee.name().unwrap_or_default()
    }

    /// Which of `names` the callee is written as, if any. It is cheap, so rules ask it before they resolve anything.
    pub fn named<'n>(self, names: &[&'n str]) -> Option<&'n str> {
        let name = self.name();
        names.iter().copied().find(|&text| Name::of(text) == name)
    }

    /// What stands before the callee's name: `app` in `app.get(...)`.
    pub fn receiver(self) -> Option<Term<'a>> {
        let Expr::Member { of, .. } = self.term.unit.expr(self.callee.expr) else { return None };
        Some(self.term.with(of))
    }

    /// The arguments without a label, and a closure after the brackets.
    pub fn positional(self) -> impl Iterator<Item = Term<'a>> {
        let is_positional = |arg: &&Arg| matches!(arg.label, Name::NONE | Name::TRAILING);
        self.args.values.iter().filter(is_positional).map(move |arg| self.term.with(arg.value))
    }

    pub fn arg(self, index: usize) -> Option<Term<'a>> {
        self.positional().nth(index)
    }

    pub fn labelled(self, label: &str) -> Option<Term<'a>> {
        let label = Name::of(label);
        self.args.values.iter().find(|arg| arg.label == label).map(|arg| self.term.with(arg.value))
    }

    /// The argument for a parameter that can be given by its position or by its label.
    pub fn arg_or(self, index: usize, label: &str) -> Option<Term<'a>> {
        self.labelled(label).or_else(|| self.arg(index))
    }

    pub fn type_arg(self, index: usize) -> Option<Term<'a>> {
        self.args.types.get(index).map(|&ty| self.term.with(ty))
    }

    /// The arguments that go to one parameter of `function`. `None` if a spread may hold it.
    pub(crate) fn given(self, function: Candidate<'a>, param: usize) -> Option<SmallVec<[Term<'a>; 1]>> {
        let pairs = pairing(function, self.args).pairs.into_iter().filter(|&(_, to)| to == param);
        let mut given: SmallVec<_> = pairs.map(|(at, _)| self.term.with(self.args.values[at].value)).collect();
        // `add(*commands)` gives each of them to `*more`.
        if function.decl.params().get(param).is_some_and(|param| param.passing == Passing::Rest) {
            let is_spread =
                |arg: &&Arg| arg.label == Name::SPREAD && matches!(self.term.unit.expr(arg.value), Expr::Element(_));
            given.extend(self.args.values.iter().filter(is_spread).map(|arg| self.term.with(arg.value)));
        }
        (!given.is_empty() || self.args.values.iter().all(|arg| arg.label != Name::SPREAD)).then_some(given)
    }
}

/// A call in a file's source, with its place.
#[derive(Clone, Copy)]
pub struct CallSite<'a> {
    pub call: Call<'a>,
    /// The innermost definition around it that has a node.
    pub owner: Decl<'a>,
    /// The innermost definition around it, which may be a closure.
    pub scope: Decl<'a>,
    pub line: u32,
}

impl<'a> std::ops::Deref for CallSite<'a> {
    type Target = Call<'a>;

    fn deref(&self) -> &Call<'a> {
        &self.call
    }
}

impl<'a> Decl<'a> {
    /// Its decorators, annotations or attributes, in source order.
    pub fn decorators(self) -> impl Iterator<Item = Call<'a>> {
        let decorators = self.unit.items(self.def().decorators).iter();
        decorators.map(move |&decorator| Call::of_decorator(Term::new(self.unit, decorator)))
    }

    /// The annotations of one of its parameters.
    pub fn param_decorators(self, index: usize) -> impl Iterator<Item = Call<'a>> {
        let decorators = self.params().get(index).map_or(&[][..], |param| self.unit.items(param.decorators)).iter();
        decorators.map(move |&decorator| Call::of_decorator(Term::new(self.unit, decorator)))
    }

    /// The call that this closure is an argument of: `group(...)` for the block in `group("/api") { ... }`.
    pub fn passed_to(self) -> Option<Call<'a>> {
        let Expr::Expected { call, .. } = self.unit.expr(self.def().context) else { return None };
        Call::of(Term::new(self.unit, call))
    }

    /// The value that a variable starts with, or that a function returns.
    pub fn initialiser(self) -> Term<'a> {
        Term::new(self.unit, self.inferred())
    }
}
