//! The members that another file's macro writes into a class, and the value that such a macro gives. See `macros`.

use super::macros::placeholder;
use super::vocabulary::{MACRO_RESULT, MACRO_USES, Operation, TEMPLATES};
use graphify_facts::{Expr, ExprId, Kind, Name, Space};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Ty, Unit};

/// How many uses of macros in one class are searched.
const MAX_USES: usize = 256;

/// The template of a macro. Of those in several `#if` branches, the last is the one for the default settings.
fn template<'a>(defined: Decl<'a>) -> Option<Decl<'a>> {
    let entry = defined.unit.root().entries(TEMPLATES.child(defined.name())).last()?;
    let Expr::Def(template) = defined.unit.expr(entry.value) else { return None };
    Some(defined.unit.decl(template))
}

fn template_of<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, used: ExprId) -> Option<Decl<'a>> {
    match *ev.apart(|| ev.find(unit, used))?.alternatives().first()? {
        Ty::Defs([first, ..]) => template(first.decl),
        _ => None,
    }
}

fn items<'a>(unit: &'a Unit<'a>, tuple: ExprId) -> &'a [ExprId] {
    if let Expr::Tuple(items) = unit.expr(tuple) { unit.items(items) } else { &[] }
}

/// A name in `template`, with the arguments `texts` of a use in `unit` for its placeholders.
fn spelled<'a>(template: Decl<'a>, name: Name, unit: &'a Unit<'a>, texts: ExprId) -> Name {
    let Some(pattern) = template.unit.text(name) else { return name };
    let text = |&given: &ExprId| if let Expr::Str(text) = unit.expr(given) { unit.text(text) } else { None };
    let texts = items(unit, texts).iter().map(text).enumerate();
    Name::of(
        &texts.fold(pattern.to_owned(), |name, (index, text)| name.replace(&placeholder(index), text.unwrap_or(""))),
    )
}

/// The value of [`Operation::Expansion`]: the name that each entry of the macro's template gets at this use.
pub fn names<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, used: ExprId, texts: ExprId) -> Ty<'a> {
    let Some(template) = template_of(ev, unit, used) else { return Ty::Unknown };
    let names = template.every_entry().iter().map(|entry| Ty::Literal(spelled(template, entry.name, unit, texts)));
    Ty::Tuple(ev.list(&names.collect::<Vec<_>>()))
}

pub fn member<'a>(ev: &Evaluator<'a>, class: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if !ask.space.meets(Space::VALUE) {
        return None;
    }
    let unit = class.unit;
    let mut found = Vec::new();
    for expansion in class.entries(MACRO_USES).iter().take(MAX_USES) {
        let names = ev.apart(|| ev.value(unit, expansion.value)).parts();
        if !names.contains(&Ty::Literal(ask.name)) {
            continue;
        }
        let &[used, texts, types] = unit.operands(expansion.value, Operation::Expansion)? else { continue };
        let template = template_of(ev, unit, used)?;
        let env = ev.apart(|| {
            environment(ev, template, |parameter| match position(parameter, items(unit, types).len()) {
                Some(index) => ev.value(unit, items(unit, types)[index]),
                None => type_named(ev, class, spelled(template, parameter, unit, texts)),
            })
        });
        let entries = template.every_entry().iter().zip(names).filter(|&(_, &name)| name == Ty::Literal(ask.name));
        found.extend(entries.filter(|(entry, _)| entry.space.meets(Space::VALUE)).filter_map(|(entry, _)| {
            let Expr::Def(member) = template.unit.expr(entry.value) else { return None };
            Some(Candidate { decl: template.unit.decl(member), env, through_type: false })
        }));
    }
    (!found.is_empty()).then(|| Ty::Defs(ev.list(&found)))
}

/// What a macro's use gives, where its arguments decide that: `NEW(List, 1)` for `new Class(__VA_ARGS__)`.
pub fn result<'a>(ev: &Evaluator<'a>, defined: Decl<'a>, args: Args<'a>) -> Option<Ty<'a>> {
    let template = template(defined).filter(|_| defined.kind() == Kind::Macro)?;
    let function = template.entries(Name::of(MACRO_RESULT)).first()?;
    let Ty::Defs(&[function]) = ev.find(template.unit, function.value)? else { return None };
    let open = ev.result(function);
    let env = environment(ev, template, |parameter| match position(parameter, args.values.len()) {
        Some(index) => argument(ev, args.unit, args.values[index].value),
        None => Ty::Unknown,
    });
    // Any other name in it was looked up outside the user's namespace.
    Some(ev.substitute(open, env)).filter(|&given| given != open)
}

/// A value of the type that a macro's argument names, or else the argument itself.
fn argument<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, argument: ExprId) -> Ty<'a> {
    let as_type = match (ev.find(unit, argument), unit.expr(argument)) {
        (Some(Ty::Defs(_)), _) => None,
        (_, Expr::Name { scope, name, .. }) => ev.look_up(unit.decl(scope), name, Space::TYPE),
        (_, Expr::Member { of, name, .. }) => ev.member(ev.value(unit, of), Ask { unit, name, space: Space::TYPE }),
        _ => None,
    };
    match as_type {
        Some(named @ Ty::Type(_)) => ev.instance(named, &[]),
        _ => ev.value(unit, argument),
    }
}

fn environment<'a>(
    ev: &Evaluator<'a>,
    template: Decl<'a>,
    meaning: impl Fn(Name) -> Ty<'a>,
) -> &'a [(Decl<'a>, Ty<'a>)] {
    let parameters = ev.type_params(template).into_iter().flatten();
    ev.list(&parameters.map(|parameter| (parameter, meaning(parameter.name()))).collect::<Vec<_>>())
}

/// Which of `count` arguments a type parameter stands for, if it is a placeholder.
fn position(parameter: Name, count: usize) -> Option<usize> {
    (0..count).find(|&index| Name::of(&placeholder(index)) == parameter)
}

fn type_named<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, name: Name) -> Ty<'a> {
    ev.instance(ev.look_up(scope, name, Space::TYPE).unwrap_or(Ty::External(name, &[])), &[])
}
