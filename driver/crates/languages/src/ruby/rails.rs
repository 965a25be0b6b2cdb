//! Rails: the methods that associations, scopes and `delegate` define, callbacks, and what queries give.
//!
//! A query that has not run yet is an external `Relation` of its model.

use super::directives::{arguments, literal};
use super::lookup::Lookup;
use super::vocabulary::{INSTANCE, Operation, SINGLETON, VARIABLE};
use super::walker::{Context, Walker};
use crate::shared::casing::capitalised;
use crate::shared::syntax::Node;
use graphify_facts::{ExprId, Name};
use graphify_resolve::Ty;

/// The external type of a query, whose argument is its model.
pub(super) const RELATION: Name = Name::fixed("<relation>");

const QUERIES: &str = "all distinct eager_load group having includes joins left_joins limit lock merge none not offset \
                       or order preload readonly references reorder unscoped where";
const FINDERS: &str = "build create create! find find_by find_by! find_or_create_by find_or_create_by! \
                       find_or_initialize_by find_sole_by first first! last last! new sole take take!";

/// Whether the symbols and the block that a class gives to this method stand for code of its instances.
pub(super) fn is_callback(name: &str) -> bool {
    matches!(name, "validate" | "rescue_from" | "helper_method")
        || ["before_", "after_", "around_"].iter().any(|time| name.trim_start_matches("prepend_").starts_with(time))
}

/// The value of a keyword argument.
fn option<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    let is_named = |key: Node<'_>| literal(key).unwrap_or(key.text()) == name;
    arguments(call).find(|pair| pair.field("key").is_some_and(is_named))?.field("value")
}

fn symbols<'t>(call: Node<'t>) -> impl Iterator<Item = (&'t str, u32)> {
    let symbols = arguments(call).filter(|argument| argument.kind() == "simple_symbol");
    symbols.filter_map(|symbol| Some((literal(symbol)?, symbol.start())))
}

/// The names that the class of an association may have.
fn class_names(association: &str, is_plural: bool) -> Vec<String> {
    let capitalised = association.split('_').map(|word| capitalised("", word)).collect::<String>();
    let endings: &[_] = if is_plural { &[("s", ""), ("es", ""), ("ies", "y")] } else { &[("", "")] };
    endings
        .iter()
        .filter_map(|(plural, singular)| Some([capitalised.strip_suffix(plural)?, singular].concat()))
        .collect()
}

impl Walker<'_> {
    /// Adds what a send in the body of a class defines or names. Says whether all of `call` has been read.
    pub fn rails_directive(&mut self, call: Node<'_>, name: &str) -> bool {
        match (name, symbols(call).next()) {
            ("belongs_to" | "has_one", Some((name, at))) => self.association(call, name, at, false),
            ("has_many" | "has_and_belongs_to_many", Some((name, at))) => self.association(call, name, at, true),
            ("scope", Some((name, at)))
                if let Some(body) = arguments(call).nth(1).filter(|it| it.kind() == "lambda") =>
            {
                self.within(Context { side: SINGLETON, ..self.context }, |walker| {
                    walker.method(name, at, call, body.start(), |walker| {
                        walker.expression(body);
                        let model = walker.receiver_on(INSTANCE);
                        walker.relation(model)
                    })
                });
                return true;
            }
            ("delegate", _) if option(call, "prefix").is_none() => self.delegate(call),
            _ if is_callback(name) => {
                let conditions = ["if", "unless", "with"].into_iter().filter_map(|key| option(call, key));
                for (name, at) in symbols(call).chain(conditions.filter_map(|it| Some((literal(it)?, it.start())))) {
                    let this = self.receiver_on(INSTANCE);
                    let method = self.b.member(this, name, INSTANCE);
                    self.b.reference(method, at);
                }
            }
            _ => {}
        }
        false
    }

    fn association(&mut self, call: Node<'_>, name: &str, at: u32, is_plural: bool) {
        let names = match option(call, "class_name") {
            Some(written) => Vec::from_iter(literal(written).map(str::to_owned)),
            None if option(call, "polymorphic").or(option(call, "source")).is_some() => Vec::new(),
            None => class_names(name, is_plural),
        };
        self.method(name, at, call, call.end(), |walker| {
            let classes: Vec<_> = names.iter().map(|name| walker.documented_class(name)).collect();
            let model = walker.b.op(Operation::Model, &classes);
            if is_plural { walker.relation(model) } else { model }
        });
    }

    fn relation(&mut self, model: ExprId) -> ExprId {
        self.b.op(Operation::Relation, &[model])
    }

    fn delegate(&mut self, call: Node<'_>) {
        let Some(target) = option(call, "to").and_then(literal) else { return };
        for (name, at) in symbols(call) {
            self.method(name, at, call, at, |walker| {
                let this = walker.context.this;
                let target = match target.starts_with('@') {
                    true => walker.b.member(this, target, VARIABLE),
                    false => walker.operator(this, target, &[], at),
                };
                walker.operator(target, name, &[], at)
            });
        }
    }
}

impl<'a> Lookup<'_, 'a> {
    /// The record of `of`, if that is a relation or the class of a model.
    pub fn model(self, of: Ty<'a>) -> Option<Ty<'a>> {
        let is_rails = |name| name == Name::fixed("ActiveRecord");
        let is_base = |ancestor: &Ty<'a>| match (*ancestor, ancestor.class()) {
            (Ty::External(name, [Ty::External(outer, _)]), _) => name == Name::fixed("Base") && is_rails(*outer),
            (Ty::External(name, [outer]), _) => {
                name == Name::fixed("Base") && outer.class().is_some_and(|it| is_rails(it.name()))
            }
            (_, Some(class)) => {
                class.name() == Name::fixed("Base") && class.parent().is_some_and(|it| is_rails(it.name()))
            }
            _ => false,
        };
        match of {
            Ty::External(RELATION, &[model]) => Some(model),
            Ty::Type(&model) => self.ancestors(Ty::Instance(model.class()?, &[])).iter().any(is_base).then_some(model),
            _ => None,
        }
    }

    /// What the library's method `name` gives, if it is a query of `of`.
    pub fn query_result(self, name: Name, of: Ty<'a>) -> Option<Ty<'a>> {
        let is_in = |names: &str| names.split(' ').any(|other| Name::of(other) == name);
        let model = self.model(of)?;
        if is_in(QUERIES) {
            Some(Ty::External(RELATION, self.ev.list(&[model])))
        } else {
            is_in(FINDERS).then_some(model)
        }
    }
}
