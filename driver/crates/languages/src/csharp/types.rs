//! Written types and type parameters.

use super::vocabulary::{ARRAY, FAMILY, Operation, class_of_keyword};
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Space};
use std::borrow::Cow;

/// The identifier of a plain or generic name, without the `@` that lets a keyword be one.
pub fn identifier<'t>(name: Node<'t>) -> &'t str {
    name.first().filter(|_| name.kind() == "generic_name").unwrap_or(name).text().trim_start_matches('@')
}

/// The name under which a type with this many type parameters is bound.
pub fn with_arity(name: &str, arity: usize) -> Cow<'_, str> {
    if arity == 0 { name.into() } else { format!("{name}`{arity}").into() }
}

/// The delegate of an expression tree's type, which is what a lambda is matched with.
fn quoted_delegate<'t>(ty: Node<'t>) -> Option<Node<'t>> {
    let delegate = ty.child("type_argument_list").filter(|_| identifier(ty) == "Expression")?.first()?;
    matches!(identifier(delegate), "Func" | "Action" | "Predicate").then_some(delegate)
}

impl Walker<'_> {
    /// A value of a written type. Of `var` and `dynamic`, nothing is known.
    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "identifier" if matches!(node.text(), "dynamic" | "var") => ExprId::UNKNOWN,
            "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
                if let Some(delegate) = quoted_delegate(node) {
                    return walker.ty(delegate);
                }
                let (class, args) = walker.type_name(node, "");
                walker.b.reference(class, node.start());
                walker.instance(class, &args)
            }
            "predefined_type" => walker.keyword_type(node.text()),
            "array_type" => {
                let element = walker.field_type(node, "type");
                node.field("rank").into_iter().for_each(|rank| walker.operands(rank));
                walker.b.builtin(ARRAY, &[element])
            }
            "nullable_type" | "ref_type" | "scoped_type" | "pointer_type" => walker.field_type(node, "type"),
            "tuple_type" => {
                let item = |it: Node<'_>| (it.field("name").map(name_of), walker.field_type(it, "type"));
                let items: Vec<_> = node.children().map(item).collect();
                walker.tuple(&items, node.start())
            }
            _ => ExprId::UNKNOWN,
        })
    }

    pub fn field_type(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    pub fn keyword_type(&mut self, keyword: &str) -> ExprId {
        self.b.builtin(class_of_keyword(keyword), &[])
    }

    pub fn instance(&mut self, class: ExprId, args: &[ExprId]) -> ExprId {
        self.b.instance(class, &args.iter().copied().map(Arg::from).collect::<Vec<_>>())
    }

    pub fn type_arguments(&mut self, name: Node<'_>) -> Vec<ExprId> {
        let Some(list) = name.child("type_argument_list") else { return Vec::new() };
        let mut args: Vec<_> = list.children().map(|arg| self.ty(arg)).collect();
        // `typeof(Map<,>)` has only the commas.
        args.resize(list.tokens().filter(|token| token.kind() == ",").count() + 1, ExprId::UNKNOWN);
        args
    }

    /// The type or namespace that a name means with `suffix` after it, and its type arguments.
    pub fn type_name(&mut self, node: Node<'_>, suffix: &str) -> (ExprId, Vec<ExprId>) {
        let last = node.field("name").unwrap_or(node);
        let qualifier = node.field("qualifier").or_else(|| node.field("alias")).map(|outer| match outer.text() {
            "global" => self.b.intern(Expr::Namespace(FAMILY)),
            _ => self.nested(outer.start(), |walker| walker.type_name(outer, "").0),
        });
        let args = self.type_arguments(last);
        let name =
            if suffix.is_empty() { identifier(last).into() } else { Cow::from([identifier(last), suffix].concat()) };
        let name = with_arity(&name, args.len());
        let named = match qualifier {
            Some(outer) => self.b.member(outer, &name, Space::TYPE),
            None => self.look_up(&name, Space::TYPE),
        };
        (named, args)
    }

    /// A name that is no local variable.
    pub fn look_up(&mut self, text: &str, space: Space) -> ExprId {
        let name = Name::of(text);
        let type_param = self.type_params.contains(&name).then(|| self.b.name(text, Space::TYPE));
        if let Some(param) = type_param.filter(|&found| matches!(self.b.expr(found), Expr::Def(_))) {
            return param;
        }
        let found = self.b.intern(Expr::Name { scope: self.scope, name, space });
        if self.in_directive { self.b.op(Operation::DirectiveName, &[found]) } else { found }
    }

    /// A tuple, some of whose items may have names.
    pub fn tuple(&mut self, items: &[(Option<Name>, ExprId)], at: u32) -> ExprId {
        let tuple = self.b.tuple(&items.iter().map(|&(_, value)| value).collect::<Vec<_>>());
        if items.iter().all(|(name, _)| name.is_none()) {
            return tuple;
        }
        let named = self.anonymous_type(items, at);
        self.b.intersection(&[tuple, named])
    }

    /// A value of a type that has only these fields.
    pub fn anonymous_type(&mut self, fields: &[(Option<Name>, ExprId)], at: u32) -> ExprId {
        self.b.open(Head::anonymous(Kind::Struct, at));
        self.b.inherit_generics();
        for (name, value) in fields.iter().filter_map(|&(name, value)| Some((name?, value))) {
            self.b.bind(self.b.entry(name, Space::FIELD, value));
        }
        let class = self.b.close();
        self.b.instance(class, &[])
    }

    /// Gives the current definition the type parameters and constraints of `declaration`.
    pub fn type_parameters(&mut self, declaration: Node<'_>) -> Vec<ExprId> {
        let Some(list) = declaration.child("type_parameter_list") else { return Vec::new() };
        let mut params = Vec::new();
        for name in list.children().filter_map(|param| param.field("name")) {
            self.type_params.insert(name_of(name));
            let def = self.b.open_type_param(identifier(name), name.start());
            params.push((name.text(), def, self.b.close()));
        }
        for clause in declaration.children().filter(|child| child.kind() == "type_parameter_constraints_clause") {
            let bounded = params.iter().find(|param| clause.first().is_some_and(|name| name.text() == param.0));
            let Some(&(_, def, _)) = bounded else { continue };
            for bound in clause.children().filter_map(|constraint| constraint.field("type")) {
                let bound = self.ty(bound);
                self.b.bound_of(def, bound);
            }
        }
        params.into_iter().map(|(.., param)| param).collect()
    }
}

pub fn name_of(name: Node<'_>) -> Name {
    Name::of(identifier(name))
}
