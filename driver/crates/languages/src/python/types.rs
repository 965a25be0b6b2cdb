//! Annotations, and the other places where an expression is a type.

use super::vocabulary::NAMES;
use super::walker::{Walker, is_class_like, last_name, start};
use graphify_facts::{Arg, DefId, Expr as Fact, ExprId, Flags, Head, Kind, Name, Passing};
use ruff_python_ast::{self as ast, Expr, Operator};

impl Walker<'_> {
    /// A value of the type that `annotation` writes.
    pub fn annotation(&mut self, annotation: &Expr) -> ExprId {
        self.annotation_in(None, Some(annotation))
    }

    /// [`Walker::annotation`], with names looked up from `scope` if one is given.
    pub fn annotation_in(&mut self, scope: Option<DefId>, annotation: Option<&Expr>) -> ExprId {
        let Some(annotation) = annotation.filter(|annotation| self.b.descend(start(*annotation))) else {
            return ExprId::UNKNOWN;
        };
        let ty = match annotation {
            Expr::NoneLiteral(_) => ExprId::NOTHING,
            Expr::Name(_) | Expr::Attribute(_) => match self.form(annotation) {
                "Any" | "object" | "Callable" | "type" | "Final" | "ClassVar" | "TypeAlias" => ExprId::UNKNOWN,
                "NoReturn" | "Never" => ExprId::NOTHING,
                "Self" => self.b.this(),
                _ => self.named_type(scope, annotation, &[]),
            },
            Expr::StringLiteral(literal) => {
                let quoted = literal.as_single_part_string();
                let parsed =
                    quoted.and_then(|quoted| ruff_python_parser::parse_string_annotation(self.text, quoted).ok());
                self.annotation_in(scope, parsed.as_ref().map(|parsed| parsed.expr()))
            }
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                let sides = [&union.left, &union.right].map(|side| self.annotation_in(scope, Some(side)));
                self.b.union(&sides)
            }
            Expr::Subscript(generic) => self.generic_type(scope, generic),
            // `conint(gt=limit())` is no type to a checker, and still runs.
            other => {
                self.expression(other);
                ExprId::UNKNOWN
            }
        };
        self.b.ascend();
        ty
    }

    /// The name by which `ty` may be one of the forms of `typing`. A class of the file's own hides the form.
    fn form<'e>(&self, ty: &'e Expr) -> &'e str {
        let name = last_name(ty);
        if ty.is_name_expr() && self.classes.contains(&Name::of(name)) { "" } else { name }
    }

    fn generic_type(&mut self, scope: Option<DefId>, generic: &ast::ExprSubscript) -> ExprId {
        let arguments = arguments_of(generic);
        match (self.form(&generic.value), arguments) {
            ("Literal", _) => {
                self.expressions(arguments);
                self.b.builtin("str", &[])
            }
            // What follows the type is code, which a framework may read: `Annotated[User, Depends(current_user)]`.
            ("Annotated", [ty, metadata @ ..]) => {
                let ty = self.annotation_in(scope, Some(ty));
                let metadata: Vec<_> = metadata.iter().map(|it| Arg::from(self.expression(it))).collect();
                let metadata = self.b.record(&metadata, ty);
                let source = self.b.intersection(&[metadata, ty]);
                self.b.sourced(ty, source)
            }
            ("TypeGuard" | "TypeIs", _) => {
                let guarded = self.annotation_in(scope, arguments.first());
                self.b.builtin("TypeGuard", &[guarded])
            }
            ("Optional" | "ClassVar" | "Final" | "Required" | "NotRequired" | "ReadOnly" | "InitVar", _) => {
                self.annotation_in(scope, arguments.first())
            }
            ("Union", _) => {
                let alternatives = self.annotations(scope, arguments);
                self.b.union(&alternatives)
            }
            ("Type" | "type", _) => {
                let value = self.annotation_in(scope, arguments.first());
                self.b.type_of(value)
            }
            ("Tuple" | "tuple", [element, Expr::EllipsisLiteral(_)]) => {
                let element = self.annotation_in(scope, Some(element));
                self.b.builtin("tuple", &[element])
            }
            ("Tuple" | "tuple", _) => {
                let items = self.annotations(scope, arguments);
                self.b.tuple(&items)
            }
            ("Callable", [params, result]) => {
                let params = self.annotations(scope, params.as_list_expr().map_or(&[], |list| &list.elts));
                let result = self.annotation_in(scope, Some(result));
                self.b.open(Head::anonymous(Kind::Function, start(generic)).flags(Flags::ABSTRACT));
                params.into_iter().for_each(|ty| _ = self.b.param("", ty, Passing::Optional));
                self.b.typed(result);
                self.b.close()
            }
            _ => {
                let arguments = self.annotations(scope, arguments);
                self.named_type(scope, &generic.value, &arguments)
            }
        }
    }

    fn annotations(&mut self, scope: Option<DefId>, annotations: &[Expr]) -> Vec<ExprId> {
        annotations.iter().map(|annotation| self.annotation_in(scope, Some(annotation))).collect()
    }

    fn named_type(&mut self, scope: Option<DefId>, name: &Expr, arguments: &[ExprId]) -> ExprId {
        let class = self.path_in(scope, name);
        self.b.reference(class, start(name));
        self.b.instance(class, &arguments.iter().copied().map(Arg::from).collect::<Vec<_>>())
    }

    /// A value of a base class. The edge to a base says more than a reference, so it makes none.
    pub fn base(&mut self, scope: DefId, base: &Expr) -> ExprId {
        let class = match base {
            Expr::Name(_) | Expr::Attribute(_) => self.path_in(Some(scope), base),
            Expr::Subscript(_) => return self.annotation_in(Some(scope), Some(base)),
            _ => self.expression(base),
        };
        self.b.instance(class, &[])
    }

    /// What a name or a dotted name means, without marking any site. Anything else is unknown.
    pub fn path_in(&mut self, scope: Option<DefId>, mut path: &Expr) -> ExprId {
        let mut members = Vec::new();
        while let Expr::Attribute(attribute) = path {
            members.push(attribute.attr.as_str());
            path = &attribute.value;
        }
        let Expr::Name(first) = path else { return ExprId::UNKNOWN };
        let mut value = self.b.name(&first.id, NAMES);
        if let (Some(scope), Fact::Name { name, space, .. }) = (scope, self.b.expr(value)) {
            value = self.b.intern(Fact::Name { scope, name, space });
        }
        members.into_iter().rev().fold(value, |of, member| self.b.member(of, member, NAMES))
    }

    /// A value of a class, or of any in a tuple of classes, as `isinstance` and `except` take them.
    pub fn instance_of_any(&mut self, classes: &Expr) -> ExprId {
        let classes = match classes {
            Expr::Tuple(tuple) => &tuple.elts,
            Expr::BinOp(_) => return self.annotation(classes),
            class => std::slice::from_ref(class),
        };
        let instance = |class| {
            let class = self.path_in(None, class);
            self.b.instance(class, &[])
        };
        let instances: Vec<_> = classes.iter().map(instance).collect();
        self.b.union(&instances)
    }
}

/// What stands between the brackets of `generic[...]`.
pub(super) fn arguments_of(generic: &ast::ExprSubscript) -> &[Expr] {
    generic.slice.as_tuple_expr().map_or(std::slice::from_ref(&generic.slice), |tuple| &tuple.elts)
}

/// Whether a value reads as a compound type, so that assigning it makes an alias.
pub(super) fn is_compound_type(value: &Expr) -> bool {
    match value {
        Expr::Subscript(generic) => {
            let name = last_name(&generic.value);
            !generic.value.is_call_expr()
                && (is_class_like(name) || matches!(name, "list" | "dict" | "set" | "tuple" | "type"))
        }
        Expr::BinOp(union) if union.op == Operator::BitOr => match &*union.right {
            Expr::NoneLiteral(_) => true,
            Expr::Name(_) | Expr::Attribute(_) => {
                is_class_like(last_name(&union.right)) || is_class_like(last_name(&union.left))
            }
            right => right.is_subscript_expr() && is_compound_type(right),
        },
        _ => false,
    }
}
