//! Which traits are in scope, so that their methods may be called. A file counts as one scope.

use super::vocabulary::{IMPORTED, TRAIT_METHODS};
use graphify_facts::{Expr, Name};
use graphify_resolve::{Ask, Decl, Evaluator, Ty, Unit};

/// How many globs are followed. Those beyond are taken to import any trait.
const MAX_GLOBS: usize = 64;

pub fn is_imported<'a>(unit: &'a Unit<'a>, name: Name) -> bool {
    !unit.root().entries(IMPORTED.child(name)).is_empty()
}

/// Whether `unit`, or a file that its globs lead to, defines or imports the trait `of`.
pub fn is_in_scope<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Decl<'a>) -> bool {
    let (mut files, mut next, mut globs) = (vec![unit.root()], 0, 0);
    while let Some(&file) = files.get(next) {
        next += 1;
        if of.is_library() || of.unit.root() == file || is_imported(file.unit, of.name()) {
            return true;
        }
        for glob in file.entries(IMPORTED.child(Name::GLOB)) {
            globs += 1;
            for source in ev.apart(|| ev.value(file.unit, glob.value)).alternatives() {
                match source {
                    _ if globs > MAX_GLOBS => return true,
                    Ty::Unknown => return true,
                    Ty::Module(module) if !files.contains(&module.unit.root()) => files.push(module.unit.root()),
                    _ => {}
                }
            }
        }
    }
    false
}

/// The methods of this name in the repo's traits that are in scope, each with its trait.
pub fn methods_in_scope<'e, 'a>(
    ev: &'e Evaluator<'a>,
    ask: Ask<'a>,
) -> impl Iterator<Item = (Decl<'a>, Decl<'a>)> + use<'e, 'a> {
    ev.shared_entries(TRAIT_METHODS, ask).into_iter().filter_map(move |(unit, entry)| match unit.expr(entry.value) {
        Expr::Def(method) if is_in_scope(ev, ask.unit, unit.decl(entry.scope)) => {
            Some((unit.decl(entry.scope), unit.decl(method)))
        }
        _ => None,
    })
}
