//! A collection that starts empty and has no written type holds whatever is put into it.

use super::walker::Walker;
use graphify_facts::{DefId, Entry, Expr, ExprId, Kind, Name, Space};
use oxc_ast::ast::Expression;

/// The library type of an empty collection, such as `[]` or `new Map()`.
fn empty_collection(value: &Expression<'_>) -> Option<&'static str> {
    match value {
        Expression::ArrayExpression(array) if array.elements.is_empty() => Some("Array"),
        Expression::NewExpression(new) if new.arguments.is_empty() && new.type_arguments.is_none() => {
            ["Array", "Set", "Map", "WeakMap"].into_iter().find(|class| new.callee.is_specific_id(class))
        }
        _ => None,
    }
}

/// Where a collection is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// In a local that has this value.
    Local(ExprId),
    /// In the top-level variable of this name.
    Variable(Name),
    /// In a field of this class.
    Field(DefId, Name),
    /// In a property of this object literal.
    Entry(DefId, Name),
}

impl Walker<'_, '_> {
    /// Notes that `place`, which belongs to the definition `owner`, starts out as `value`.
    pub fn note_collection(&mut self, place: Place, owner: DefId, value: Option<&Expression<'_>>) {
        if let Some(class) = value.and_then(empty_collection) {
            self.collections.insert(place, (class, owner));
        }
    }

    /// Learns from `call`, if it is a `push`, an `add` or a `set` on such a collection.
    pub fn fill_collection(&mut self, callee: &Expression<'_>, call: ExprId) {
        let Expr::Call { callee: method, args, .. } = self.b.expr(call) else { return };
        let Expr::Member { of, name: method, .. } = self.b.expr(method) else { return };
        if ["push", "unshift", "add", "set"].map(Name::of).contains(&method)
            && let Some(last) = self.b.facts().args(args).last().copied().filter(|arg| arg.label == Name::NONE)
        {
            self.b.fills(of, last.value);
        }
        let local = match callee.as_member_expression().map(|member| member.object()) {
            Some(Expression::Identifier(name)) => Some(name.name.as_str()),
            _ => None,
        };
        let place = match self.b.expr(of) {
            Expr::Name { name, .. } => Place::Variable(name),
            Expr::Member { of, name, .. } if let Expr::This(scope) = self.b.expr(of) => {
                match self.b.facts().def(scope).kind {
                    Kind::Struct => Place::Entry(scope, name),
                    _ => Place::Field(self.class_of(scope), name),
                }
            }
            _ => Place::Local(of),
        };
        let Some(&(class, owner)) = self.collections.get(&place) else { return };
        let (filling, count) = match class {
            "Array" => ("push", 1),
            "Set" => ("add", 1),
            _ => ("set", 2),
        };
        let args = self.b.facts().args(args).iter().take(count).filter(|arg| arg.label == Name::NONE);
        let contents: Vec<_> = args.map(|arg| arg.value).collect();
        if method != Name::of(filling) || contents.len() < count {
            return;
        }
        let filled = self.b.builtin(class, &contents);
        match place {
            Place::Local(_) => local.into_iter().for_each(|local| _ = self.b.assign(local, filled)),
            Place::Variable(_) | Place::Field(..) => self.b.widen(owner, filled),
            Place::Entry(scope, name) => self.b.bind(Entry { scope, ..self.b.entry(name, Space::VALUE, filled) }),
        }
    }
}
