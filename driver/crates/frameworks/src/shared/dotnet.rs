//! Telling a .NET library's names from the repo's.
//!
//! Usings are often global or implicit, so the path of a library's name cannot be read from its file. A name counts as
//! a framework's if the repo uses that framework, and the name leads to nothing of the repo's own.

use graphify_facts::{Expr, Name, Space};
use graphify_resolve::{Ask, Call, Decl, Evaluator, Term, Ty, Unit};

const DOTNET: Name = Name::fixed("dotnet");

/// Which of `names` is called, unless the repo defines what is called.
pub fn library_call<'a, 'n>(ev: &Evaluator<'a>, call: Call<'a>, names: &[&'n str]) -> Option<&'n str> {
    call.named(names).filter(|_| ev.callees(call).is_empty())
}

/// Whether `value` is of a library's type with one of these names, or derives from one. A generic one is ``List`1``.
pub fn is_a<'a>(ev: &Evaluator<'a>, value: Ty<'a>, names: &[&str]) -> bool {
    ev.lineage(value).into_iter().any(|base| {
        let name = match base {
            Ty::External(name, _) | Ty::Library(name) => Some(name),
            _ => base.class().filter(|class| class.is_library()).map(Decl::name),
        };
        names.iter().any(|it| Some(Name::of(it)) == name)
    })
}

/// The library's attributes of this name on `decl`, written with or without `Attribute`.
pub fn attributes<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, name: &str) -> Vec<Call<'a>> {
    let longer = format!("{name}Attribute");
    let is_librarys = |it: &Call<'a>| !matches!(ev.value_of(it.callee), Ty::Type(class) if class.class().is_some_and(|it| !it.is_library()));
    decl.decorators().filter(|it| it.named(&[name, &longer]).is_some()).filter(is_librarys).collect()
}

/// The calls of this name that the front end has published, from every file.
pub fn settings<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>, name: &str) -> Vec<Call<'a>> {
    let entries =
        ev.shared_entries(DOTNET.child(Name::BY_STRING), Ask { unit: from, name: Name::of(name), space: Space::ALL });
    entries.into_iter().filter_map(|(unit, entry)| Call::of(Term::new(unit, entry.value))).collect()
}

/// The classes that have a base whose first type argument is written with the name of `class`.
pub fn generic_in<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> Vec<Decl<'a>> {
    let arity = class.def().generics.len();
    let name = class.text().filter(|_| arity > 0).map_or(class.name(), |name| Name::of(&format!("{name}`{arity}")));
    let entries = ev.shared_entries(
        DOTNET.child(Name::BY_STRING).child(Name::BASES),
        Ask { unit: class.unit, name, space: Space::ALL },
    );
    let defined =
        |(unit, id): (&'a Unit<'a>, _)| if let Expr::Def(def) = unit.expr(id) { Some(unit.decl(def)) } else { None };
    entries.into_iter().filter_map(|(unit, entry)| defined((unit, entry.value))).collect()
}
