//! A function's result for one call, with that call's arguments for its parameters.

use crate::trace::term::Frame;
use crate::{Args, Call, Candidate, Decl, Evaluator, Term, Ty};
use graphify_facts::ExprId;
use smallvec::SmallVec;

/// How many calls are read into each other. Past that, a parameter holds what all of its callers pass.
const MAX_FRAMES: usize = 3;

impl<'a> Evaluator<'a> {
    /// What `function` returns to a call with these arguments.
    pub fn result_for(&self, function: Candidate<'a>, args: Args<'a>) -> Ty<'a> {
        if function.decl.def().ty.is_known() { self.result(function) } else { self.returned_for(function, args) }
    }

    /// What the body of `function` returns to such a call, whatever type is written for that.
    pub fn returned_for(&self, function: Candidate<'a>, args: Args<'a>) -> Ty<'a> {
        let (decl, caller) = (function.decl, self.frame.get());
        let stack = || caller.into_iter().flat_map(Frame::stack);
        if !decl.unit.facts.has_param(decl.inferred())
            || decl.def().context.is_known()
            || stack().count() >= MAX_FRAMES
            || stack().any(|frame| frame.function.decl == decl)
        {
            if !decl.def().ty.is_known() {
                return self.result(function);
            }
            self.deduce();
            return self.substitute(self.value_of(decl.initialiser()), function.env);
        }
        let term = Term { unit: args.unit, expr: ExprId::UNKNOWN, frame: caller };
        let frame = self.arena.alloc(Frame { function, call: Call { term, callee: term, args }, outer: None });
        self.deduce();
        self.substitute(self.value_of(Term { frame: Some(frame), ..decl.initialiser() }), function.env)
    }

    /// [`Evaluator::value`] of a term.
    pub fn value_of(&self, term: Term<'a>) -> Ty<'a> {
        self.in_frame(term.frame, || self.value(term.unit, term.expr))
    }

    /// [`Evaluator::find`] of a term.
    pub fn find_in(&self, term: Term<'a>) -> Option<Ty<'a>> {
        self.in_frame(term.frame, || self.find(term.unit, term.expr))
    }

    pub(crate) fn in_frame<T>(&self, frame: Option<&'a Frame<'a>>, work: impl FnOnce() -> T) -> T {
        let outer = self.frame.replace(frame);
        let result = work();
        self.frame.set(outer);
        result
    }

    /// What the call being read gives to a parameter of `function`, if it is a call of that. See [`Call::given`].
    pub(super) fn given_in_frame(&self, function: Decl<'a>, index: usize) -> Option<Option<SmallVec<[Term<'a>; 1]>>> {
        Some(self.frame.get()?.of(function)?.given(index))
    }
}
