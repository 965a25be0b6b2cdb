//! Finding PHP's classes, methods and files by the names that Laravel knows them by.

use graphify_facts::{Expr, Kind, Name, Space};
use graphify_resolve::{Ask, Call, Candidate, Decl, Evaluator, HOLE, Source, Term, Ty, Unit};

pub const PHP: Name = Name::fixed("php");
/// How many places that name one string are read.
const MAX_NAMESAKES: usize = 64;

/// What the front end has published under a string, each with the definition around it.
pub fn by_string<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, key: Name) -> Vec<(Term<'a>, Decl<'a>)> {
    let entries = ev.shared_entries(PHP.child(Name::BY_STRING), Ask { unit, name: key, space: Space::ALL });
    let entries = entries.into_iter().filter(|(unit, _)| !unit.root().is_library()).take(MAX_NAMESAKES);
    entries.map(|(unit, entry)| (Term::new(unit, entry.value), unit.decl(entry.scope))).collect()
}

/// The definition that `term` is written as.
pub fn defined(term: Term<'_>) -> Option<Decl<'_>> {
    if let Expr::Def(def) = term.unit.expr(term.expr) { Some(term.unit.decl(def)) } else { None }
}

/// What stands before `->` or `::`. A function or a class has only a namespace there.
pub fn receiver(call: Call<'_>) -> Option<Term<'_>> {
    call.receiver().filter(|it| !matches!(it.unit.expr(it.expr), Expr::Namespace(_)))
}

/// `call`, and the calls before it in `a()->b()->c()`.
pub fn chain(call: Call<'_>) -> impl Iterator<Item = Call<'_>> {
    std::iter::successors(Some(call), |&call| Call::of(receiver(call)?))
}

/// Which of the global functions `names` is called, unless the repo defines it.
pub fn helper<'a, 'n>(ev: &Evaluator<'a>, call: Call<'a>, names: &[&'n str]) -> Option<&'n str> {
    call.named(names).filter(|_| receiver(call).is_none() && ev.callees(call).is_empty())
}

/// Whether `term` comes from one of Laravel's facades, or from its global alias.
pub fn is_facade<'a>(ev: &Evaluator<'a>, term: Term<'a>, name: &str) -> bool {
    let path = format!("Illuminate.Support.Facades.{name}");
    ev.paths(term).iter().any(|it| it.is_within(&path) || it.is_within(name))
}

/// Whether one of the repo's classes derives from, or uses, something at or below one of `paths`.
pub fn derives<'a>(ev: &Evaluator<'a>, class: Decl<'a>, paths: &[&str]) -> bool {
    !class.def().bases.is_empty()
        && ev.outside_bases(class).iter().any(|base| paths.iter().any(|it| base.is_within(it)))
}

/// The repo's class that `value` is, or is an object of.
pub fn class_of(value: Ty<'_>) -> Option<Decl<'_>> {
    match value {
        Ty::Super(class) => Some(class),
        Ty::Type(&value) | value => value.class().filter(|class| !class.is_library()),
    }
}

/// The repo's classes that `term` may be, be an object of, or name in a string.
pub fn classes<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Decl<'a>> {
    match ev.value_of(term) {
        Ty::Nothing => ev.texts(term).iter().filter_map(|name| class_named(ev, term.unit, name)).collect(),
        value => value.alternatives().iter().copied().filter_map(class_of).collect(),
    }
}

/// The class whose full name is `App\Models\Post`.
pub fn class_named<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, full: &str) -> Option<Decl<'a>> {
    let full = full.to_ascii_lowercase();
    let (namespace, name) = full.rsplit_once('\\').unwrap_or(("", &full));
    class_of(ev.published(PHP.path(namespace.split('\\')), Ask { unit, name: Name::of(name), space: Space::TYPE })?)
}

/// The repo's method of a value, whatever the case of `name`.
pub fn bound_method<'a>(ev: &Evaluator<'a>, of: Ty<'a>, name: &str) -> Option<Candidate<'a>> {
    let ask = Ask { unit: class_of(of)?.unit, name: Name::of(&name.to_ascii_lowercase()), space: Space::VALUE };
    let Ty::Defs(&[method, ..]) = ev.find_member(of, ask)? else { return None };
    method.decl.symbol().map(|_| method)
}

pub fn method<'a>(ev: &Evaluator<'a>, class: Decl<'a>, name: &str) -> Option<Decl<'a>> {
    bound_method(ev, Ty::Instance(class, &[]), name).map(|method| method.decl)
}

/// The repo's property of a class, or of one of its bases.
pub fn property<'a>(ev: &Evaluator<'a>, class: Decl<'a>, name: &str) -> Option<Decl<'a>> {
    let ask = Ask { unit: class.unit, name: Name::of(name), space: Space::FIELD };
    let Ty::Defs([field, ..]) = ev.find_member(Ty::Instance(class, &[]), ask)? else { return None };
    field.decl.symbol().map(|_| field.decl)
}

/// The closure that `term` is written as.
pub fn closure(term: Term<'_>) -> Option<Decl<'_>> {
    defined(term).filter(|it| it.kind() == Kind::Function)
}

/// The method in `[Orders::class, 'show']`, `Orders::class . '@show'` or `'Orders@show'`. A class alone stands for the
/// first of `defaults` that it has. A name in a string is looked for in each of `namespaces`.
pub fn callable<'a>(ev: &Evaluator<'a>, term: Term<'a>, defaults: &[&str], namespaces: &[String]) -> Option<Decl<'a>> {
    let in_string = |text: &str| match text.strip_prefix('\\') {
        Some(full) => class_named(ev, term.unit, full),
        None => namespaces.iter().find_map(|namespace| class_named(ev, term.unit, &format!("{namespace}\\{text}"))),
    };
    let (class, name) = match (&ev.items(term)[..], ev.texts(term).first()?.as_str()) {
        (&[(_, class), (_, name)], _) => (classes(ev, class).pop()?, Some(ev.text(name)?)),
        (_, text) => {
            let (class, name) = text.split_once('@').map_or((text, None), |(class, name)| (class, Some(name.into())));
            let written = || classes(ev, term.parts().next().unwrap_or(term)).pop();
            (if class.contains(HOLE) { written() } else { in_string(class) }?, name)
        }
    };
    match name {
        Some(name) => method(ev, class, &name),
        None => defaults.iter().find_map(|name| method(ev, class, name)),
    }
}

/// The entries of a map whose keys are classes or strings: `[Paid::class => ..., 'paid' => ...]`.
pub fn entries<'a>(ev: &Evaluator<'a>, map: Term<'a>) -> Vec<(Key<'a>, Term<'a>)> {
    let (mut entries, mut class) = (Vec::new(), None);
    for (label, item) in ev.items(map) {
        match (label, class.take()) {
            (Name::KEY, _) => class = Some(item),
            (_, Some(class)) => entries.push((Key::Class(class), item)),
            (label, None) => entries.extend(item.unit.text(label).map(|text| (Key::Text(text), item))),
        }
    }
    entries
}

#[derive(Clone, Copy)]
pub enum Key<'a> {
    Class(Term<'a>),
    Text(&'a str),
}

/// A name for one of the repo's definitions, the same from every file.
pub fn identity<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> Name {
    ev.identity(Source::Variable(decl)).unwrap_or_default()
}

/// The file at `path`, which starts at the repo's root with a slash, and else at the nearest folder that has it.
pub fn file<'a>(ev: &Evaluator<'a>, from: &Unit<'a>, path: &str) -> Option<&'a Unit<'a>> {
    let folders = from.path.rmatch_indices('/').map(|(at, _)| &from.path[..at]).filter(|_| !path.starts_with('/'));
    let relative = path.rsplit(HOLE).next().unwrap_or(path);
    folders.chain([""]).find_map(|folder| {
        let mut parts = Vec::new();
        for part in folder.split('/').chain(relative.split('/')) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        ev.unit(ev.files.file(&parts.join("/"))?)
    })
}
