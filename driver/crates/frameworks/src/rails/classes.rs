//! Ruby's classes and sends, as the rules ask about them.

use graphify_facts::{Expr, Name, Space};
use graphify_resolve::{Ask, Call, Decl, Evaluator, Term, Ty, Unit};

/// Whether `ty` is a library's `outer::name`, either of which the repo may have reopened.
pub fn is_library_class(ty: Ty<'_>, outer: &str, name: &str) -> bool {
    let names = match (ty, ty.class()) {
        (Ty::External(name, &[Ty::External(outer, _)]), _) => Some((outer, name)),
        (Ty::External(name, [outer]), _) => outer.class().map(|outer| (outer.name(), name)),
        (_, class) => class.and_then(|class| Some((class.parent()?.name(), class.name()))),
    };
    names == Some((Name::of(outer), Name::of(name)))
}

pub fn descends<'a>(ev: &Evaluator<'a>, class: Decl<'a>, outer: &str, name: &str) -> bool {
    ev.lineage(ev.this(class)).into_iter().any(|base| is_library_class(base, outer, name))
}

/// A class and those of its ancestors that the repo defines, nearest first.
pub fn own_ancestors<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> Vec<Decl<'a>> {
    ev.lineage(ev.this(class)).into_iter().filter_map(Ty::class).collect()
}

/// The class that `value` is.
pub fn class_of(value: Ty<'_>) -> Option<Decl<'_>> {
    if let Ty::Type(value) = value { value.class() } else { None }
}

/// The class at a path of constants from the top level.
pub fn class_at<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, path: &[String]) -> Option<Decl<'a>> {
    let (first, rest) = path.split_first()?;
    let inner = |outer, name: &String| ev.member(outer, Ask { unit, name: Name::of(name), space: Space::TYPE });
    class_of(rest.iter().try_fold(ev.look_up(unit.root(), Name::of(first), Space::TYPE)?, inner)?)
}

/// Whether a send is written without a receiver.
pub fn is_bare(call: Call<'_>) -> bool {
    matches!(call.term.unit.expr(call.callee.expr), Expr::Member { space, .. } if space != Space::VALUE)
}

/// Whether a send runs none of the repo's methods.
pub fn is_librarys<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    ev.callees(call).is_empty()
}

pub fn is_symbol<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    ev.value_of(term) == Ty::External(Name::fixed("Symbol"), &[])
}

/// The text of a keyword argument.
pub fn option<'a>(ev: &Evaluator<'a>, call: Call<'a>, label: &str) -> Option<String> {
    ev.text(call.labelled(label)?)
}

/// The known texts of the arguments without a keyword.
pub fn names<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Vec<String> {
    call.positional().flat_map(|arg| ev.text_list(arg)).collect()
}
