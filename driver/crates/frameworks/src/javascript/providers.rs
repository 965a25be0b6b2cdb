//! Injection as Angular and NestJS share it: `{ provide: TOKEN, useClass: Smtp }` serves whoever asks for `TOKEN`.

use super::handlers::handlers;
use super::{is_from, variables};
use graphify_facts::{Flags, Kind, Name, Through};
use graphify_resolve::{Decl, Edges, Evaluator, Source, Term};

const TOKENS: Name = Name::fixed("<injection tokens>");

/// A token is a class, a text, or the variable that holds any other value.
pub fn token<'a>(ev: &Evaluator<'a>, token: Term<'a>) -> Option<Name> {
    let class = ev.definitions(token).into_iter().find(|it| it.kind() == Kind::Class);
    let named = || ev.text(token).map(|text| Name::of(&text));
    let of_decl = |decl| ev.identity(Source::Variable(decl));
    let key = class.and_then(of_decl).or_else(named).or_else(|| variables(ev, token).last().and_then(of_decl))?;
    Some(TOKENS.child(key))
}

/// The value of a key of the object literal `object`.
pub fn entry<'a>(object: Decl<'a>, key: &str) -> Option<Term<'a>> {
    object.entries(Name::of(key)).last().map(|entry| Term::new(object.unit, entry.value))
}

/// The token that `decl` provides, if it is such a literal.
pub fn provided(decl: Decl<'_>) -> Option<Term<'_>> {
    entry(Some(decl).filter(|it| it.kind() == Kind::Struct)?, "provide")
}

/// Links providers with the constructors that ask for them. `package` has the decorator `@Inject`.
pub fn link<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, package: &str, out: &mut Edges) {
    // What a test provides is for its own module only, and no other test's.
    if let Some(key) = provided(decl).filter(|_| !decl.has(Flags::TEST)).and_then(|it| token(ev, it)) {
        let classes = ["useClass", "useExisting"].into_iter().filter_map(|it| entry(decl, it));
        let factories = entry(decl, "useFactory").into_iter().flat_map(|factory| handlers(ev, factory));
        for provider in classes.flat_map(|class| ev.definitions(class)).chain(factories) {
            out.provides(provider, Through::Injection, key);
        }
    }
    let is_injected = |class: Decl<'a>| class.decorators().any(|it| is_from(ev, it.callee, &[package]));
    if decl.kind() != Kind::Constructor || !decl.parent().is_some_and(is_injected) {
        return;
    }
    for key in (0..decl.params().len()).filter_map(|index| asked_for(ev, decl, index)) {
        out.consumes_at(decl, Through::Injection, key, decl.def().line);
    }
}

/// `@Inject(TOKEN) mailer`, or else the class that is the parameter's type.
fn asked_for<'a>(ev: &Evaluator<'a>, constructor: Decl<'a>, index: usize) -> Option<Name> {
    if let Some(inject) = constructor.param_decorators(index).find(|it| it.named(&["Inject"]).is_some()) {
        return token(ev, inject.arg(0)?);
    }
    let class = ev.value(constructor.unit, constructor.params().get(index)?.ty).class()?;
    Some(TOKENS.child(ev.identity(Source::Variable(class))?))
}
