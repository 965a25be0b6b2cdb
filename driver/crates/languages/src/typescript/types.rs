//! Written types. Each becomes the expression for a value of that type.

use super::functions::Callable;
use super::vocabulary::{INDEXED, Operation, QUALIFIER};
use super::walker::{Naming, Walker};
use graphify_facts::{Arg, ExprId, Relation, Space};
use oxc_ast::ast::{
    FormalParameters, TSConditionalType, TSImportType, TSImportTypeQualifier, TSLiteral, TSMappedType, TSTupleElement,
    TSTupleType, TSType, TSTypeAliasDeclaration, TSTypeAnnotation, TSTypeName, TSTypeOperatorOperator,
    TSTypeParameterDeclaration, TSTypeParameterInstantiation, TSTypePredicateName, TSTypeQueryExprName,
    TSTypeReference,
};
use oxc_span::GetSpan;

impl Walker<'_, '_> {
    pub fn annotation(&mut self, written: Option<&TSTypeAnnotation<'_>>) -> ExprId {
        written.map_or(ExprId::UNKNOWN, |written| self.ty(&written.type_annotation))
    }

    pub fn ty(&mut self, ty: &TSType<'_>) -> ExprId {
        self.nested(ty.span(), |walker| walker.any_type(ty))
    }

    fn types(&mut self, types: &[TSType<'_>]) -> Vec<ExprId> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    fn any_type(&mut self, ty: &TSType<'_>) -> ExprId {
        match ty {
            TSType::TSTypeReference(reference) => self.type_reference(reference),
            TSType::TSStringKeyword(_) => self.b.builtin("String", &[]),
            TSType::TSTemplateLiteralType(template) => {
                self.types(&template.types);
                self.b.builtin("String", &[])
            }
            TSType::TSNumberKeyword(_) | TSType::TSBigIntKeyword(_) => self.b.builtin("Number", &[]),
            TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => self.b.builtin("Boolean", &[]),
            TSType::TSSymbolKeyword(_) => self.b.builtin("Object", &[]),
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => ExprId::NOTHING,
            TSType::TSLiteralType(literal) => match &literal.literal {
                TSLiteral::StringLiteral(text) => self.b.literal(&text.value),
                TSLiteral::BooleanLiteral(truth) => self.boolean(truth.value),
                TSLiteral::TemplateLiteral(_) => self.b.builtin("String", &[]),
                _ => self.b.builtin("Number", &[]),
            },
            TSType::TSThisType(_) => self.this,
            TSType::TSArrayType(array) => {
                let element = self.ty(&array.element_type);
                self.b.builtin("Array", &[element])
            }
            TSType::TSTupleType(tuple) => self.tuple_type(tuple),
            TSType::TSNamedTupleMember(named) => self.tuple_element(&named.element_type),
            TSType::TSUnionType(union) => {
                let mut alternatives = self.types(&union.types);
                alternatives.retain(|&alternative| alternative != ExprId::NOTHING);
                if alternatives.len() > 2 {
                    self.b.op(Operation::Either, &alternatives)
                } else {
                    self.b.union(&alternatives)
                }
            }
            TSType::TSIntersectionType(intersection) => {
                let parts = self.types(&intersection.types);
                self.b.op(Operation::Both, &parts)
            }
            TSType::TSFunctionType(function) => self.function_type(Callable::function_type(function)),
            TSType::TSConstructorType(f) => self.function_type(Callable::signature(
                f.span,
                f.type_parameters.as_deref(),
                &f.params,
                Some(&f.return_type),
            )),
            TSType::TSTypeLiteral(object) => {
                self.anonymous_object(object.span, |walker| walker.signatures(&object.members))
            }
            TSType::TSMappedType(mapped) => self.mapped_type(mapped),
            TSType::TSConditionalType(conditional) => self.conditional_type(conditional),
            TSType::TSInferType(inferred) => {
                self.b.declare_in(&inferred.type_parameter.name.name, Space::TYPE, ExprId::UNKNOWN);
                ExprId::UNKNOWN
            }
            TSType::TSIndexedAccessType(access)
                if let TSType::TSLiteralType(index) = &access.index_type
                    && let TSLiteral::NumericLiteral(index) = &index.literal =>
            {
                let tuple = self.ty(&access.object_type);
                self.b.item(tuple, index.value as usize)
            }
            TSType::TSIndexedAccessType(access) => {
                let operands = [self.ty(&access.object_type), self.ty(&access.index_type)];
                self.b.op(Operation::Index, &operands)
            }
            TSType::TSTypeOperatorType(operator) => {
                let operand = self.ty(&operator.type_annotation);
                if operator.operator == TSTypeOperatorOperator::Keyof { self.b.builtin("String", &[]) } else { operand }
            }
            TSType::TSTypeQuery(query) => match &query.expr_name {
                TSTypeQueryExprName::TSImportType(import) => self.import_type(import, Space::VALUE),
                name => name.as_ts_type_name().map_or(ExprId::UNKNOWN, |name| self.named(name, Space::VALUE)),
            },
            TSType::TSImportType(import) => {
                let named = self.import_type(import, Space::TYPE);
                self.instance(named, import.type_arguments.as_deref())
            }
            TSType::TSParenthesizedType(inner) => self.ty(&inner.type_annotation),
            TSType::JSDocNullableType(inner) => self.ty(&inner.type_annotation),
            TSType::JSDocNonNullableType(inner) => self.ty(&inner.type_annotation),
            _ => ExprId::UNKNOWN,
        }
    }

    /// What a name, plain or dotted, means in `space`.
    pub fn type_name(&mut self, name: &TSTypeName<'_>, space: Space) -> ExprId {
        match name {
            TSTypeName::IdentifierReference(name) => self.b.name(&name.name, space),
            TSTypeName::ThisExpression(_) => self.this,
            TSTypeName::QualifiedName(path) => {
                let qualifier = if space == Space::VALUE { space } else { QUALIFIER };
                let of = self.nested(path.span, |walker| walker.type_name(&path.left, qualifier));
                self.b.member(of, &path.right.name, space)
            }
        }
    }

    /// [`Walker::type_name`], marked as a reference.
    fn named(&mut self, name: &TSTypeName<'_>, space: Space) -> ExprId {
        let at = self.at(name.span());
        if let TSTypeName::IdentifierReference(name) = name {
            return self.b.read(&name.name, space, at);
        }
        let named = self.type_name(name, space);
        self.b.reference(named, at);
        named
    }

    fn type_reference(&mut self, reference: &TSTypeReference<'_>) -> ExprId {
        let arguments = reference.type_arguments.as_deref();
        // These utility types compute with their argument, which an alias in the stubs cannot do.
        if let TSTypeName::IdentifierReference(name) = &reference.type_name {
            match (name.name.as_str(), arguments.map_or(&[][..], |arguments| &arguments.params)) {
                ("ReturnType" | "InstanceType", [function]) => {
                    let function = self.ty(function);
                    return self.b.op(Operation::Returned, &[function]);
                }
                ("Parameters" | "ConstructorParameters", [function]) => {
                    let function = self.ty(function);
                    return self.b.op(Operation::Parameters, &[function]);
                }
                (utility @ ("Extract" | "Exclude"), operands @ [_, _]) => {
                    let operands = self.types(operands);
                    return self
                        .b
                        .op(if utility == "Extract" { Operation::Extract } else { Operation::Exclude }, &operands);
                }
                ("Awaited", [promise]) => {
                    let promise = self.ty(promise);
                    return self.awaited(promise);
                }
                ("Object", [_, value]) => {
                    let value = self.ty(value);
                    return self.b.builtin("Record", &[ExprId::UNKNOWN, value]);
                }
                ("Object" | "Function", []) => return ExprId::UNKNOWN,
                _ => {}
            }
        }
        let named = self.named(&reference.type_name, Space::TYPE);
        let named = if self.in_comment.is_some() { self.b.op(Operation::Documented, &[named]) } else { named };
        self.instance(named, arguments)
    }

    pub fn type_arguments(&mut self, arguments: Option<&TSTypeParameterInstantiation<'_>>) -> Vec<ExprId> {
        arguments.map(|arguments| self.types(&arguments.params)).unwrap_or_default()
    }

    pub fn instance(&mut self, of: ExprId, arguments: Option<&TSTypeParameterInstantiation<'_>>) -> ExprId {
        let arguments: Vec<_> = self.type_arguments(arguments).into_iter().map(Arg::from).collect();
        self.b.instance(of, &arguments)
    }

    fn import_type(&mut self, import: &TSImportType<'_>, space: Space) -> ExprId {
        let module = self.imported_module(Relation::Imports, &import.source.value, import.source.span);
        let (mut names, mut next) = (Vec::new(), import.qualifier.as_ref());
        while let Some(qualifier) = next {
            let (name, rest) = match qualifier {
                TSImportTypeQualifier::Identifier(name) => (&name.name, None),
                TSImportTypeQualifier::QualifiedName(path) => (&path.right.name, Some(&path.left)),
            };
            names.push((name, if names.is_empty() || space == Space::VALUE { space } else { QUALIFIER }));
            next = rest;
        }
        if names.is_empty() {
            return self.b.op(Operation::Require, &[module]);
        }
        names.into_iter().rev().fold(module, |of, (name, space)| self.b.member(of, name, space))
    }

    fn tuple_type(&mut self, tuple: &TSTupleType<'_>) -> ExprId {
        let items: Vec<_> = tuple.element_types.iter().map(|element| self.tuple_element(element)).collect();
        self.b.tuple(&items)
    }

    fn tuple_element(&mut self, element: &TSTupleElement<'_>) -> ExprId {
        match element {
            TSTupleElement::TSOptionalType(optional) => self.ty(&optional.type_annotation),
            TSTupleElement::TSRestType(rest) => {
                let all = self.ty(&rest.type_annotation);
                self.b.element(all)
            }
            _ => element.as_ts_type().map_or(ExprId::UNKNOWN, |ty| self.ty(ty)),
        }
    }

    /// A mapping to `T[Key]` has the members of `T`. Any other has one type for all its members.
    fn mapped_type(&mut self, mapped: &TSMappedType<'_>) -> ExprId {
        self.ty(&mapped.constraint);
        self.b.open_block();
        self.b.declare_in(&mapped.key.name, Space::TYPE, ExprId::UNKNOWN);
        mapped.name_type.as_ref().map(|key| self.ty(key));
        let ty = match &mapped.type_annotation {
            Some(TSType::TSIndexedAccessType(access))
                if access.index_type.get_identifier_reference().is_some_and(|key| key.name == mapped.key.name) =>
            {
                self.ty(&access.object_type)
            }
            member => self.anonymous_object(mapped.span, |walker| {
                let member = member.as_ref().map_or(ExprId::UNKNOWN, |member| walker.ty(member));
                walker.bind_member(INDEXED, member, false, true);
            }),
        };
        self.b.close_block();
        ty
    }

    /// The condition is not decided, so a value may be of either branch.
    fn conditional_type(&mut self, conditional: &TSConditionalType<'_>) -> ExprId {
        self.ty(&conditional.check_type);
        self.b.open_block();
        self.ty(&conditional.extends_type);
        let yes = self.ty(&conditional.true_type);
        self.b.close_block();
        let no = self.ty(&conditional.false_type);
        self.b.union(&[yes, no])
    }

    /// The written result of a function, which may guard its first parameter or its receiver.
    pub fn result_type(&mut self, result: &TSTypeAnnotation<'_>, params: &FormalParameters<'_>) -> ExprId {
        let TSType::TSTypePredicate(predicate) = &result.type_annotation else {
            return self.ty(&result.type_annotation);
        };
        let guarded = self.annotation(predicate.type_annotation.as_deref());
        let first = params.items.first().and_then(|param| param.pattern.get_binding_identifier());
        match &predicate.parameter_name {
            TSTypePredicateName::This(_) => self.b.op(Operation::PredicateThis, &[guarded]),
            TSTypePredicateName::Identifier(name) if first.is_some_and(|first| first.name == name.name) => {
                self.b.op(Operation::Predicate, &[guarded])
            }
            TSTypePredicateName::Identifier(_) => self.b.builtin("Boolean", &[]),
        }
    }

    pub fn generics(&mut self, generics: Option<&TSTypeParameterDeclaration<'_>>) {
        for param in generics.iter().flat_map(|generics| &generics.params) {
            self.b.open_type_param(&param.name.name, self.at(param.span));
            if let Some(bound) = &param.constraint {
                let bound = self.ty(bound);
                self.b.bound(bound);
            }
            let default = param.default.as_ref().map_or(ExprId::UNKNOWN, |default| self.ty(default));
            self.b.typed(default);
            self.b.close();
        }
    }

    pub fn alias(&mut self, naming: Naming<'_>, alias: &TSTypeAliasDeclaration<'_>) {
        let is_object = matches!(alias.type_annotation, TSType::TSTypeLiteral(_));
        self.b.open(self.head(naming, if is_object { alias.type_annotation.span().start } else { alias.span.end }));
        self.generics(alias.type_parameters.as_deref());
        let meant = self.ty(&alias.type_annotation);
        self.b.typed(meant);
        self.b.close();
    }
}
