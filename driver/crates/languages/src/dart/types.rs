//! Written types, type parameters, records and aliases.

use super::vocabulary::READ;
use super::walker::{Walker, children_of};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Expr, ExprId, Flags, Head, Kind, Name, Passing, Space};

impl Walker<'_> {
    /// The type that is written directly inside `node`, if one is.
    pub fn written_type(&mut self, node: Node<'_>) -> Option<ExprId> {
        node.child("type").map(|ty| self.ty(ty))
    }

    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |w| match node.first().map(|first| (first.kind(), first)) {
            Some(("function_type", function)) => w.function_type(function),
            Some(("record_type", record)) => {
                let fields: Vec<_> = record.children().map(|field| w.record_type_field(field)).collect();
                w.record(&fields, record.start())
            }
            Some(("type_identifier", name)) if name.text() != "dynamic" => w.named_type(node),
            _ => ExprId::UNKNOWN,
        })
    }

    /// A value of the type that the names and type arguments inside `node` spell.
    pub fn named_type(&mut self, node: Node<'_>) -> ExprId {
        let mut names = children_of(node, "type_identifier");
        let Some(first) = names.next() else { return ExprId::UNKNOWN };
        let (name, args) = (Name::of(first.text()), self.type_arguments(node));
        if let ("FutureOr", &[value]) = (first.text(), &args[..]) {
            let future = self.b.builtin("Future", &args);
            return self.b.union(&[future, value]);
        }
        let named = if self.type_params.contains(&name) {
            self.b.name(first.text(), Space::TYPE)
        } else {
            self.b.intern(Expr::Name { scope: DefId::FILE, name, space: Space::TYPE })
        };
        let named = names.fold(named, |prefix, name| self.b.member(prefix, name.text(), Space::TYPE));
        self.b.reference(named, first.start());
        self.applied(named, &args)
    }

    pub fn applied(&mut self, named: ExprId, args: &[ExprId]) -> ExprId {
        self.b.instance(named, &args.iter().copied().map(Arg::from).collect::<Vec<_>>())
    }

    pub fn type_arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.child("type_arguments").into_iter().flat_map(Node::children).map(|ty| self.ty(ty)).collect()
    }

    /// Gives the current definition the type parameters inside `node`. Gives a value of each.
    pub fn type_parameters(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let written = node.child("type_parameters").into_iter().flat_map(Node::children);
        let (mut values, mut bounded) = (Vec::new(), Vec::new());
        for (name, bound) in written.filter_map(|param| Some((param.field("name")?, param.field("bound")))) {
            self.type_params.insert(Name::of(name.text()));
            let param = self.b.open_type_param(name.text(), name.start());
            let named = self.b.close();
            values.push(self.b.instance(named, &[]));
            bounded.extend(bound.map(|bound| (param, bound)));
        }
        // A bound may mention a later parameter.
        for (param, bound) in bounded {
            let bound = self.ty(bound);
            self.b.bound_of(param, bound);
        }
        values
    }

    pub fn open_function_type(&mut self, at: u32) {
        self.b.open(Head::anonymous(Kind::Function, at).flags(Flags::ABSTRACT));
    }

    /// Each `Function(...)` returns what stands before it.
    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let mut result = ExprId::UNKNOWN;
        for (index, list) in children_of(node, "parameter_type_list").enumerate() {
            self.open_function_type(list.start());
            if index == 0 {
                self.type_parameters(node);
                result = self.written_type(node).unwrap_or_default();
            }
            self.b.typed(result);
            self.parameter_types(list);
            result = self.b.close();
        }
        result
    }

    fn parameter_types(&mut self, list: Node<'_>) {
        for node in list.children() {
            if node.kind().ends_with("_parameter_types") {
                self.parameter_types(node);
            } else if node.kind() != "annotation" {
                let node = node.child("typed_identifier").unwrap_or(node);
                let ty = self.written_type(node).unwrap_or_default();
                self.b.param(node.field("name").map_or("", Node::text), ty, Passing::Optional);
            }
        }
    }

    fn record_type_field(&mut self, field: Node<'_>) -> Arg {
        let named = field.child("typed_identifier");
        let label = named.and_then(|it| it.field("name")).map_or(Name::NONE, |name| Name::of(name.text()));
        Arg { label, value: self.written_type(named.unwrap_or(field)).unwrap_or_default() }
    }

    /// A record is a tuple, or an anonymous type if it has named fields.
    pub fn record(&mut self, fields: &[Arg], at: u32) -> ExprId {
        if fields.iter().all(|field| field.label == Name::NONE) {
            return self.b.tuple(&fields.iter().map(|field| field.value).collect::<Vec<_>>());
        }
        self.b.open(Head::anonymous(Kind::Struct, at));
        self.b.inherit_generics();
        let mut positions = (1..).map(|position: u32| Name::of(&format!("${position}")));
        for field in fields {
            let name = if field.label == Name::NONE { positions.next().unwrap_or_default() } else { field.label };
            self.b.bind(self.b.entry(name, READ, field.value));
        }
        let record = self.b.close();
        self.b.instance(record, &[])
    }

    pub fn alias(&mut self, node: Node<'_>) -> Option<ExprId> {
        let name = node.child("type_identifier")?;
        let head = self.head(Kind::Alias, node, name.text(), name.start(), None);
        self.b.open(head.space(Space::TYPE | READ));
        self.annotations(node);
        self.type_parameters(node);
        let written = self.written_type(node).unwrap_or_default();
        let meant = self.function_shaped(node, written);
        self.b.typed(meant);
        Some(self.b.close())
    }

    /// The type of `result name(parameters)`, or `result` itself if `node` has no parameters.
    pub fn function_shaped(&mut self, node: Node<'_>, result: ExprId) -> ExprId {
        let Some(list) = node.child("formal_parameter_list") else { return result };
        self.open_function_type(list.start());
        self.b.typed(result);
        self.nested(list.start(), |w| w.parameters(list, Passing::Required));
        self.b.close()
    }
}
