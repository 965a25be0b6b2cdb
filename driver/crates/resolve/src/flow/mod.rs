//! What flows into a parameter, a field or a collection from elsewhere.
//!
//! Each file publishes its calls and stores under the name that they are written with. To know what `tool` holds in
//! `def warm(tool)`, the evaluator asks for the calls written `warm(...)`, keeps those that really lead to this `warm`,
//! and joins their arguments. The name only finds candidates: it never makes an edge. These are recorded reads like any
//! other, so an update needs no rounds and stays equal to a cold build.
//!
//! Such a value is always open, since a caller may be unknown. The result of a call is different: it is worked out from
//! that call's own arguments (`results`), so a helper that returns its argument does not mix its callers.

mod callers;
mod results;
mod stores;

use crate::{Evaluator, Term, Unit};
use graphify_facts::{Flags, Flow, Handover, Name};
use std::cmp::Reverse;

/// How many files are searched for the flows under one name. The nearest are taken.
const MAX_FILES: usize = 48;
/// How many flows under one name are examined.
const MAX_FLOWS: usize = 160;

impl<'a> Evaluator<'a> {
    /// The flows whose target is written as `name` and may mean something in `home`, each with the file that has it.
    /// The nearest come first.
    pub fn flows(&self, home: &'a Unit<'a>, handover: Handover, name: Name) -> Vec<(Term<'a>, &'a Flow)> {
        let with_tests = home.root().has(Flags::TEST);
        let keys = [false, true].into_iter().filter(|&is_test| with_tests || !is_test);
        let mut flows = Vec::new();
        for key in keys.map(|is_test| Flow::key(home.family(), handover, name, is_test)) {
            let mut files = self.files.publishers_of(key);
            let nearness = |file| crate::lookup::scopes::nearness(home.path, self.files.path(file));
            files.sort_by_cached_key(|&file| Reverse((Some(file) == home.file, nearness(file))));
            files.truncate(self.take_steps(files.len().min(MAX_FILES)));
            for unit in files.into_iter().filter_map(|file| self.unit(file)) {
                let room = MAX_FLOWS - flows.len();
                if room == 0 {
                    break;
                }
                flows.extend(unit.flows(key).iter().take(room).map(|flow| (Term::new(unit, flow.target), flow)));
            }
        }
        flows
    }
}
