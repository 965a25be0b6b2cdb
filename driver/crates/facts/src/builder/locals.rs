//! Local variables: what each one holds at the point that the front end has reached.
//!
//! For a branch, take a [`Builder::fork`], walk each arm and [`Builder::rewind`] after it, then [`Builder::join`] the
//! arms that can reach the code below.

use super::Builder;
use crate::{DefId, Entry, Expr, ExprId, Name, Reach, Space};
use rustc_hash::FxHashMap;

const VARIABLE: Space = Space::VALUE.with(Space::FIELD);
/// The value of a variable on a path that has not assigned it.
const UNSET: ExprId = ExprId(u32::MAX);
/// How many changes an arm takes over from the tests before it, so that a very long chain stays linear.
const MAX_CARRIED: usize = 64;

/// The state of the locals before a branch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fork(usize);

/// What one arm of a branch left in the locals.
#[derive(Debug, Default)]
pub struct Arm(Vec<(usize, ExprId)>);

impl Arm {
    /// Keeps the first value listed for each local.
    fn latest_first(mut changed: Vec<(usize, ExprId)>) -> Self {
        changed.sort_by_key(|&(at, _)| at);
        changed.dedup_by_key(|&mut (at, _)| at);
        Self(changed)
    }
}

struct Local {
    name: Name,
    space: Space,
    scope: DefId,
    written: ExprId,
    value: ExprId,
    /// The local of the same name that this one hides.
    hides: Option<usize>,
    is_open: bool,
}

struct Block {
    declared: usize,
    misses: u32,
}

#[derive(Default)]
pub(super) struct Locals {
    all: Vec<Local>,
    visible: FxHashMap<Name, usize>,
    /// Names and members that are not locals, but that a test or an assignment has said more about.
    refined: FxHashMap<ExprId, usize>,
    pub last_narrowed: (ExprId, ExprId),
    /// The locals of the open blocks, outermost first.
    declared: Vec<usize>,
    blocks: Vec<Block>,
    /// Each change, with the value that it replaced.
    trail: Vec<(usize, ExprId)>,
    /// When each name was last used without being a local, as a count of such uses.
    missed: FxHashMap<Name, u32>,
    misses: u32,
}

impl Locals {
    fn find(&self, name: Name, space: Space) -> Option<usize> {
        let innermost = self.visible.get(&name).copied();
        std::iter::successors(innermost, |&at| self.all[at].hides).find(|&at| self.all[at].space.meets(space))
    }

    fn set(&mut self, at: usize, value: ExprId) {
        let before = std::mem::replace(&mut self.all[at].value, value);
        self.trail.push((at, before));
    }
}

impl Builder<'_> {
    /// Opens a block, whose locals end with it. Every definition is one already.
    pub fn open_block(&mut self) {
        self.locals.blocks.push(Block { declared: self.locals.declared.len(), misses: self.locals.misses });
    }

    pub fn close_block(&mut self) {
        let Some(block) = self.locals.blocks.pop() else { return };
        while self.locals.declared.len() > block.declared {
            let Some(at) = self.locals.declared.pop() else { break };
            let local = &mut self.locals.all[at];
            local.is_open = false;
            let (name, space, value) = (local.name, local.space, local.value);
            match local.hides {
                Some(hidden) => self.locals.visible.insert(name, hidden),
                None => self.locals.visible.remove(&name),
            };
            // A use above the declaration became a look-up, which must find the variable among the scope's entries.
            if self.locals.missed.get(&name).is_some_and(|&last| last > block.misses) {
                let value = if value == UNSET { ExprId::UNKNOWN } else { value };
                self.bind(Entry { reach: Reach::Inside, ..self.entry(name, space, value) });
            }
        }
    }

    pub(super) fn note_miss(&mut self, name: Name) {
        if self.language.hoists && self.frame.in_body {
            self.locals.misses += 1;
            self.locals.missed.insert(name, self.locals.misses);
        }
    }

    pub(super) fn local_value(&self, name: Name, space: Space) -> Option<ExprId> {
        let local = &self.locals.all[self.locals.find(name, space)?];
        Some(if local.value == UNSET { local.written } else { local.value })
    }

    /// Whether `name` is a local variable here.
    pub fn is_local(&self, name: &str) -> bool {
        self.locals.find(Name::of(name), VARIABLE).is_some()
    }

    /// Whether `name` is a local variable of the current function, not of one around it.
    pub fn is_own_local(&self, name: &str) -> bool {
        self.locals.find(Name::of(name), VARIABLE).is_some_and(|at| self.locals.all[at].scope == self.current())
    }

    /// Declares a variable in the innermost block.
    pub fn declare(&mut self, name: &str, value: ExprId) {
        self.declare_in(name, VARIABLE, value);
    }

    /// Declares a variable with a written type, on which later assignments fall back.
    pub fn declare_typed(&mut self, name: &str, written: ExprId, value: ExprId) {
        self.expect(value, written);
        self.add_local(Name::of(name), VARIABLE, written, value);
    }

    /// Gives a written type to a variable of the current function, which is declared if it is not yet.
    pub fn retype(&mut self, name: &str, written: ExprId) {
        match self.locals.find(Name::of(name), VARIABLE).filter(|&at| self.locals.all[at].scope == self.current()) {
            Some(at) => self.locals.all[at].written = written,
            None => self.declare_typed(name, written, written),
        }
    }

    /// Declares a name of any space in the innermost block.
    pub fn declare_in(&mut self, name: &str, space: Space, value: ExprId) {
        self.add_local(Name::of(name), space, ExprId::UNKNOWN, value);
    }

    fn add_local(&mut self, name: Name, space: Space, written: ExprId, value: ExprId) {
        let (at, scope) = (self.locals.all.len(), self.current());
        let hides = self.locals.visible.insert(name, at);
        self.locals.all.push(Local { name, space, scope, written, value: UNSET, hides, is_open: true });
        self.locals.declared.push(at);
        self.locals.set(at, value);
    }

    /// Gives a local a new value. Says whether there is a local of that name.
    ///
    /// A language in which a variable keeps its declared type has no need to report assignments.
    pub fn assign(&mut self, name: &str, value: ExprId) -> bool {
        let Some(at) = self.locals.find(Name::of(name), VARIABLE) else { return false };
        let written = self.locals.all[at].written;
        self.expect(value, written);
        let value = self.assigned(written, value);
        self.locals.set(at, value);
        true
    }

    /// Says what the variable `name`, local or not, is known to hold from here on, as after a type test.
    pub fn refine(&mut self, name: &str, value: ExprId) {
        let name = Name::of(name);
        match self.locals.find(name, VARIABLE) {
            Some(at) => self.locals.set(at, value),
            None => {
                for space in [Space::VALUE, Space::ALL] {
                    let lookup = self.intern(Expr::Name { scope: self.current(), name, space });
                    self.refine_expr(lookup, value);
                }
            }
        }
    }

    /// [`Builder::refine`] for the member `name` of `of`. It holds until the current definition closes.
    pub fn refine_member(&mut self, of: ExprId, name: &str, space: Space, value: ExprId) {
        if of.is_known() {
            let member = self.intern(Expr::Member { of, name: Name::of(name), space });
            self.refine_expr(member, value);
        }
    }

    fn refine_expr(&mut self, expr: ExprId, value: ExprId) {
        let (scope, locals) = (self.current(), &mut self.locals);
        let at = locals.refined.get(&expr).copied().filter(|&at| locals.all[at].scope == scope).unwrap_or_else(|| {
            let (name, space) = (Name::NONE, VARIABLE);
            locals.all.push(Local { name, space, scope, written: expr, value: expr, hides: None, is_open: true });
            locals.refined.insert(expr, locals.all.len() - 1);
            locals.all.len() - 1
        });
        locals.set(at, value);
    }

    pub(super) fn narrowed(&mut self, expr: ExprId) -> ExprId {
        let refined = self.locals.refined.get(&expr).map(|&at| &self.locals.all[at]);
        let value = refined.filter(|local| local.scope == self.current()).map_or(expr, |local| local.value);
        self.locals.last_narrowed = (value, expr);
        value
    }

    /// The name or member that was read last, if `value` is what a test or an assignment has made of it.
    ///
    /// After `self.size = 0`, reading `self.size` gives that `0`, and is still a use of the field.
    pub fn unrefined(&self, value: ExprId) -> ExprId {
        let (last, written) = self.locals.last_narrowed;
        if last == value && value.is_known() { written } else { value }
    }

    /// What a place of the type `written` holds once it is given `value`.
    pub fn assigned(&mut self, written: ExprId, value: ExprId) -> ExprId {
        match value {
            _ if !written.is_known() => value,
            ExprId::UNKNOWN | ExprId::NOTHING => written,
            _ => self.intern(Expr::Assigned { written, value }),
        }
    }

    /// `value`, known to be of the type `to`.
    pub fn narrow(&mut self, value: ExprId, to: ExprId) -> ExprId {
        self.intern(Expr::Narrow { value, to })
    }

    /// `value`, known not to be of the type `without`.
    pub fn exclude(&mut self, value: ExprId, without: ExprId) -> ExprId {
        if value.is_known() { self.intern(Expr::Exclude { value, without }) } else { value }
    }

    pub fn fork(&self) -> Fork {
        Fork(self.locals.trail.len())
    }

    /// Puts the locals back as they were at `fork`, and gives what had changed.
    pub fn rewind(&mut self, fork: Fork) -> Arm {
        let locals = &mut self.locals;
        let mut changed = Vec::new();
        for (at, before) in locals.trail.drain(fork.0.min(locals.trail.len())..).rev() {
            let local = &mut locals.all[at];
            let last = std::mem::replace(&mut local.value, before);
            if local.is_open {
                changed.push((at, last));
            }
        }
        Arm::latest_first(changed)
    }

    /// Adds to `arm` what changed between `fork` and the arm's start, as the tests of an else-if chain do.
    pub fn since(&self, fork: Fork, Arm(mut changed): Arm) -> Arm {
        let earlier =
            self.locals.trail.iter().skip(fork.0).take(MAX_CARRIED).map(|&(at, _)| (at, &self.locals.all[at]));
        changed.extend(earlier.filter(|(_, local)| local.is_open).map(|(at, local)| (at, local.value)));
        Arm::latest_first(changed)
    }

    /// Continues after a branch that took one of `arms`.
    pub fn join(&mut self, arms: &[Arm]) {
        let mut changes: Vec<_> = arms.iter().flat_map(|arm| arm.0.iter().copied()).collect();
        changes.sort_by_key(|&(at, _)| at);
        for run in changes.chunk_by(|a, b| a.0 == b.0) {
            let at = run[0].0;
            let untouched = (run.len() < arms.len()).then(|| self.locals.all[at].value);
            let values = untouched.into_iter().chain(run.iter().map(|&(_, value)| value));
            let mut values: Vec<_> = values.filter(|&value| value != UNSET).collect();
            // Whatever the arms learned of a value by testing it, together they know only the value.
            let all = values.clone();
            values.retain(|&value| self.tested(value).is_none_or(|tested| !all.contains(&tested)));
            if let [a, b] = values[..]
                && let Some(tested) = self.tested(a).filter(|&tested| Some(tested) == self.tested(b))
            {
                values = vec![tested];
            }
            if !values.is_empty() {
                let value = self.union(&values);
                self.locals.set(at, value);
            }
        }
    }

    /// Continues after code that may have run or not, such as a loop's body.
    pub fn join_optional(&mut self, arm: Arm) {
        if !arm.0.is_empty() {
            self.join(&[arm, Arm::default()]);
        }
    }

    /// The value that a narrowing started from.
    fn tested(&self, value: ExprId) -> Option<ExprId> {
        match self.expr(value) {
            Expr::Narrow { value, .. } | Expr::Exclude { value, .. } => Some(value),
            _ => None,
        }
    }
}
