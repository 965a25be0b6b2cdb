//! Tracing a name or a member: to the repo's definition, through the entry that binds it, or out of the repo.

use super::{Source, Sources};
use crate::{Decl, Evaluator, Path, Term, Ty};
use graphify_facts::{Entry, Expr, Name};

impl<'a> Evaluator<'a> {
    pub(super) fn trace_name(&self, term: Term<'a>, found: &mut Sources<'a>) {
        let (unit, family) = (term.unit, term.unit.family());
        // `options.url` is what the literal that was passed says, whatever type `options` is declared as.
        if let Expr::Member { of, name, .. } = unit.expr(term.expr)
            && self.trace_field(term.with(of), name, found)
        {
            return;
        }
        let meaning = self.apart(|| self.find_in(term));
        if self.trace_meaning(meaning.unwrap_or(Ty::Unknown), term, found) {
            return;
        }
        let named = unit.operands(term.expr, graphify_facts::Op::LookUp).and_then(|operands| operands.first());
        match unit.expr(named.copied().unwrap_or(term.expr)) {
            Expr::Module(index) => {
                let specifier = unit.facts.specifiers.get(index as usize);
                found.extend(specifier.map(|specifier| Source::Outside(Path::of_import(self, family, specifier))));
            }
            Expr::Namespace(namespace) => found.push(Source::Outside(Path::root(family, namespace))),
            Expr::Name { scope, name, .. } => self.trace_plain_name(unit.decl(scope), name, found),
            Expr::Member { of, name, .. } | Expr::Import { from: of, name } => {
                let of = term.with(of);
                if !self.holders(of).into_iter().any(|holder| self.trace_entries(holder, holder.entries(name), found)) {
                    found.extend(self.paths(of).into_iter().map(|path| Source::Outside(path.child(self, name))));
                }
            }
            // An operation of the language's own on one value, such as `?` or `&`, is taken to give that value.
            Expr::Op { operands, .. } if let &[value] = unit.items(operands) => self.follow(term.with(value), found),
            _ => {}
        }
        if found.is_empty() {
            found.push(Source::Unknown);
        }
    }

    /// Adds the repo's definitions among what a name means, and says whether there are any.
    fn trace_meaning(&self, meaning: Ty<'a>, term: Term<'a>, found: &mut Sources<'a>) -> bool {
        let before = found.len();
        for &meant in meaning.alternatives() {
            let (functions, other) = match meant {
                Ty::Defs(functions) => (functions, None),
                Ty::Module(decl) | Ty::Type(&Ty::Instance(decl, _)) => (&[][..], Some(decl)),
                _ => continue,
            };
            for decl in functions.iter().map(|it| it.decl).chain(other).filter(|decl| !decl.is_library()) {
                // A field is the same for every call, but a nested function or a literal's member is not.
                let is_local =
                    decl.unit.index == term.unit.index && decl.outwards().skip(1).any(|it| it.kind().is_callable());
                self.trace_definition(decl, Term { frame: term.frame.filter(|_| is_local), ..term }, found);
            }
        }
        found.len() > before
    }

    fn trace_plain_name(&self, scope: Decl<'a>, name: Name, found: &mut Sources<'a>) {
        let sees = |around: &Decl<'a>| *around == scope || !around.kind().has_members();
        if scope.outwards().filter(sees).any(|around| self.trace_entries(around, around.entries(name), found)) {
            return;
        }
        // An unbound name is the language's own, or comes from what is imported wholesale or inherited.
        let family = scope.unit.family();
        let mut owners = vec![Path::root(family, family)];
        for around in scope.outwards() {
            owners.extend(
                around.entries(Name::GLOB).iter().flat_map(|glob| self.paths(Term::new(scope.unit, glob.value))),
            );
            if around.kind().has_members() && scope.unit.rules.style().members == crate::Members::Implicit {
                owners.extend(self.outside_bases(around));
            }
        }
        found.extend(owners.into_iter().map(|owner| Source::Outside(owner.child(self, name))));
    }

    fn trace_entries(&self, scope: Decl<'a>, entries: &[Entry], found: &mut Sources<'a>) -> bool {
        entries.iter().for_each(|entry| self.follow(Term::new(scope.unit, entry.value), found));
        !entries.is_empty()
    }

    /// The repo's module or types in which the members of `of` are bound, nearest first.
    fn holders(&self, of: Term<'a>) -> Vec<Decl<'a>> {
        let holders = |&value: &Ty<'a>| match value {
            Ty::Module(module) => vec![module],
            Ty::Type(&value) | value => self.lineage(value).into_iter().filter_map(Ty::class).collect(),
        };
        let value = self.apart(|| self.value_of(of));
        value.alternatives().iter().flat_map(holders).filter(|holder| !holder.is_library()).collect()
    }
}
