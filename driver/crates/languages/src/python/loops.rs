//! Loops, through which variables flow out by a jump, and back to the next round.

use super::vocabulary::NAMES;
use super::walker::Walker;
use crate::shared::walk::Walk;
use graphify_facts::{Arm, Entry, Expr, ExprId, Fork, Name, Reach};
use ruff_python_ast::Stmt;
use std::collections::BTreeSet;

/// The entries that say what a variable holds after a round of a loop are children of this name.
const CARRIED: Name = Name::fixed("<carried>");

pub(super) struct Loop {
    start: Fork,
    /// What the locals held at each `break` and `continue`.
    jumps: Vec<Arm>,
    /// The variables that were read while they were still `None`.
    carried: BTreeSet<String>,
}

impl Walker<'_> {
    /// Reads a loop, each round of which starts with `enter`.
    pub fn repeat(&mut self, body: &[Stmt], otherwise: &[Stmt], enter: impl FnOnce(&mut Self)) {
        self.loops.push(Loop { start: self.b.fork(), jumps: Vec::new(), carried: BTreeSet::new() });
        enter(self);
        self.block(body);
        let Some(Loop { start, jumps, carried }) = self.loops.pop() else { return };
        let mut arms = vec![self.b.rewind(start), Arm::default()];
        arms.extend(jumps);
        self.b.join(&arms);
        for name in carried {
            let value = self.b.name(&name, NAMES);
            self.b.bind(Entry { reach: Reach::Inside, ..self.b.entry(CARRIED.child(Name::of(&name)), NAMES, value) });
        }
        self.maybe(|walker| walker.block(otherwise));
    }

    pub fn jump(&mut self) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.jumps.push(self.b.since(innermost.start, Arm::default()));
        }
    }

    /// What a variable that is `None` in the first round of the open loops may hold in later ones.
    pub fn carried(&mut self, name: &str) -> ExprId {
        let Some(outermost) = self.loops.first_mut() else { return ExprId::NOTHING };
        outermost.carried.insert(name.to_owned());
        self.b.intern(Expr::Name { scope: self.b.current(), name: CARRIED.child(Name::of(name)), space: NAMES })
    }
}
