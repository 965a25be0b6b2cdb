//! Functions, types and constants.

use super::types::last_segment;
use super::vocabulary::{PINNED, TRAIT_METHODS};
use super::walker::{Item, Walker, identifier};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, DefId, Entry, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

struct Field<'t> {
    /// Those of a tuple are named by their position.
    name: String,
    ty: ExprId,
    is_pinned: bool,
    /// Its name and its declaration, unless it is a tuple's.
    written: Option<(Node<'t>, Node<'t>)>,
    attributes: Vec<Node<'t>>,
}

impl Walker<'_> {
    pub fn function(&mut self, item: Item<'_, '_>) {
        let node = item.node;
        let (Some(name), Some(params)) = (node.field("name"), node.field("parameters")) else { return };
        let (owner, body) = (self.b.current_kind(), node.field("body"));
        let receiver = params.children().find(|param| param.kind() != "attribute_item").filter(|&p| is_receiver(p));
        let receiver_type = receiver.and_then(|receiver| receiver.field("type"));
        let flags = Flags::RECEIVER.when(receiver.is_some())
            | Flags::STATIC.when(owner.has_members() && receiver.is_none())
            | Flags::ABSTRACT.when(owner == Kind::Trait && body.is_none())
            | PINNED.when(receiver_type.is_some_and(|ty| ty.text().contains("Pin<")));
        let kind = if owner.has_members() { Kind::Method } else { Kind::Function };
        // A function that a macro's caller names has no name here.
        let flags = flags
            | Flags::HIDDEN.when(name.kind() == "metavariable")
            | Flags::ENTRY.when(owner == Kind::File && name.text() == "main")
            // Outside an `impl`, a receiver shows that a macro puts it into one, perhaps of a library's trait.
            | Flags::ENTRY.when(kind == Kind::Function && params.children().any(is_receiver) && !owner.has_members());
        self.open_item(item, item.head(kind, identifier(name), name.start()).flags(flags));
        self.generics(node);
        for param in params.children().filter(|param| param.kind() != "attribute_item") {
            if is_receiver(param) {
                let ty = if let Some(ty) = receiver_type { self.ty(ty) } else { self.b.this() };
                self.b.declare("self", ty);
            } else {
                self.parameter(param, ExprId::UNKNOWN);
            }
        }
        let written = if let Some(ty) = node.field("return_type") { self.ty(ty) } else { self.b.tuple(&[]) };
        let is_async = node.child("function_modifiers").is_some_and(|modifiers| modifiers.child("async").is_some());
        let result = if is_async { self.b.builtin("Future", &[written]) } else { written };
        self.b.typed(result);
        if let Some(body) = body {
            let value = self.expr_as(body, written);
            self.b.returned(value);
        }
        let function = self.b.close();
        if owner == Kind::Trait {
            self.b.publish(TRAIT_METHODS, Name::of(identifier(name)), Space::VALUE, function);
        }
    }

    /// Adds a parameter of a function or a closure.
    pub fn parameter(&mut self, param: Node<'_>, otherwise: ExprId) {
        let ty = if param.kind() == "parameter" { self.field_type(param, "type") } else { ExprId::UNKNOWN };
        let value = self.b.param("", ty, Passing::Required);
        let value = if ty.is_known() { value } else { self.b.or(value, otherwise) };
        self.pattern(param.field("pattern").unwrap_or(param), value);
    }

    pub fn structure(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let body = item.node.field("body");
        let is_tuple = body.is_some_and(|body| body.kind() == "ordered_field_declaration_list");
        let space = if is_tuple { Space::TYPE | Space::VALUE } else { Space::TYPE };
        let def = self.open_item(item, item.head(Kind::Struct, identifier(name), name.start()).space(space));
        let id = self.b.current();
        let generics = self.generics(item.node);
        self.derives(item);
        let fields = self.fields(body);
        fields.iter().for_each(|field| self.struct_field(field, item.is_derived_by_library()));
        if !generics.is_empty() {
            // A literal's type arguments follow from its fields, as a call's do from its arguments.
            self.b.open(Head::anonymous(Kind::Constructor, name.start()).reach(Reach::Everywhere));
            self.fields_as_parameters(&fields);
            self.b.close();
        }
        if fields.iter().any(|field| field.is_pinned) {
            self.projection(name, &fields);
        }
        self.b.close();
        if body.is_none() {
            let value = self.b.instance(def, &[]);
            let head = Head::new(Kind::Constant, identifier(name), name.start(), name.span());
            let unit = self.hidden(head.reach(self.reach(item.node)), value);
            self.b.def_mut(unit).node = Some(id);
        }
    }

    fn hidden(&mut self, head: Head<'_>, ty: ExprId) -> DefId {
        let id = self.b.open(head.flags(Flags::HIDDEN));
        self.b.typed(ty);
        self.b.close();
        id
    }

    pub fn enumeration(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let def = self.open_item(item, item.head(Kind::Enum, identifier(name), name.start()).space(Space::TYPE));
        let generics = self.generics(item.node);
        let args: Vec<Arg> = generics.into_iter().map(|param| self.b.instance(param, &[]).into()).collect();
        let value = self.b.instance(def, &args);
        self.derives(item);
        let mut attributes = Vec::new();
        for variant in item.node.field("body").into_iter().flat_map(Node::children) {
            let Some(name) = variant.field("name") else {
                attributes.push(variant);
                continue;
            };
            let body = variant.field("body");
            let (kind, space) = match body.map(Node::kind) {
                None => (Kind::Constant, Space::VALUE),
                Some("field_declaration_list") => (Kind::Variant, Space::TYPE),
                Some(_) => (Kind::Variant, Space::VALUE),
            };
            let (own, fields) = (Item { node: variant, attributes: &attributes }, self.fields(body));
            let head = own.head(kind, identifier(name), name.start()).space(space).flags(Flags::STATIC);
            self.open_member(own, head, item.is_derived_by_library());
            attributes.clear();
            self.b.typed(value);
            self.fields_as_parameters(&fields);
            self.field_expr(variant, "value");
            self.b.close();
        }
        self.b.close();
    }

    fn fields<'t>(&mut self, body: Option<Node<'t>>) -> Vec<Field<'t>> {
        let (mut fields, mut positions) = (Vec::new(), 0_usize);
        let (mut is_pinned, mut is_twin, mut attributes) = (false, false, Vec::new());
        for part in body.into_iter().flat_map(Node::children) {
            let (name, ty) = match part.field("name") {
                Some(name) if part.role() != "type" => (identifier(name).to_owned(), self.field_type(part, "type")),
                _ if part.role() == "type" => {
                    // A field for the other configuration takes the place of the one before it.
                    positions += usize::from(!is_twin || positions == 0);
                    ((positions - 1).to_string(), self.ty(part))
                }
                _ => {
                    is_pinned |= part.text() == "#[pin]";
                    is_twin |= part.text().starts_with("#[cfg(not(");
                    attributes.extend((part.kind() == "attribute_item").then_some(part));
                    continue;
                }
            };
            let written = part.field("name").filter(|_| part.role() != "type").map(|name| (name, part));
            fields.push(Field { name, ty, is_pinned, written, attributes: std::mem::take(&mut attributes) });
            (is_pinned, is_twin) = (false, false);
        }
        fields
    }

    /// Opens a field or a variant. `is_derived` says that a library's derive on its type may use it.
    fn open_member(&mut self, item: Item<'_, '_>, head: Head<'_>, is_derived: bool) {
        self.open_item(item, head);
        if is_derived {
            self.b.decorate(self.b.current(), &[ExprId::UNKNOWN]);
        }
    }

    /// A field with a name is a node, and one of a tuple only an entry.
    fn struct_field(&mut self, field: &Field<'_>, is_derived: bool) {
        let Some((name, node)) = field.written else { return self.bind_field(&field.name, field.ty) };
        let item = Item { node, attributes: &field.attributes };
        let is_public = node.child("visibility_modifier").is_some_and(|it| it.text() == "pub");
        let head = item.head(Kind::Field, &field.name, name.start()).space(Space::FIELD);
        self.open_member(item, head.flags(Flags::INTERNAL.when(!is_public)), is_derived);
        self.b.typed(field.ty);
        self.b.close();
    }

    fn bind_field(&mut self, name: &str, ty: ExprId) {
        self.b.bind(Entry { declared: true, ..self.b.entry(Name::of(name), Space::FIELD, ty) });
    }

    fn fields_as_parameters(&mut self, fields: &[Field<'_>]) {
        for field in fields {
            self.b.param(&field.name, field.ty, Passing::Required);
        }
    }

    /// Adds the method that `pin_project` generates. Its result has the struct's fields, the marked ones in a `Pin`.
    fn projection(&mut self, name: Node<'_>, fields: &[Field<'_>]) {
        self.b.open(Head::anonymous(Kind::Struct, name.start()));
        self.b.inherit_generics();
        for field in fields {
            let ty = if field.is_pinned { self.b.builtin("Pin", &[field.ty]) } else { field.ty };
            self.bind_field(&field.name, ty);
        }
        let projected = self.b.close();
        let result = self.b.instance(projected, &[]);
        self.hidden(Head::new(Kind::Method, "project", name.start(), name.span()).flags(Flags::RECEIVER), result);
    }

    /// A derived trait is a base without an edge. A derive macro need not be named after a trait of the repo.
    fn derives(&mut self, item: Item<'_, '_>) {
        for path in item.derived() {
            if let Some(name) = path.rsplit(':').next().map(str::trim).filter(|name| !name.is_empty()) {
                let named = self.b.name(name, Space::TYPE);
                let base = self.b.instance(named, &[]);
                self.b.bound(base);
            }
        }
    }

    pub fn alias(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let flags = Flags::HIDDEN.when(self.b.current_kind().has_members());
        self.open_item(item, item.head(Kind::Alias, identifier(name), name.start()).flags(flags));
        self.generics(item.node);
        let meant = self.field_type(item.node, "type");
        self.b.typed(meant);
        self.b.close();
        if let Some(meant) = item.node.field("type").filter(|_| !flags.has(Flags::HIDDEN)) {
            self.note_alias(last_segment(meant).text(), identifier(name));
        }
    }

    pub fn constant(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let kind = if item.node.kind() == "static_item" { Kind::Variable } else { Kind::Constant };
        let is_member = self.b.current_kind().has_members();
        let is_hidden = (self.b.in_body() && !is_member) || name.text() == "_";
        let flags = Flags::HIDDEN.when(is_hidden) | Flags::STATIC.when(is_member);
        self.open_item(item, item.head(kind, identifier(name), name.start()).flags(flags));
        let written = self.field_type(item.node, "type");
        let ty = if self.in_thread_local { self.b.builtin("LocalKey", &[written]) } else { written };
        self.b.typed(ty);
        if let Some(value) = item.node.field("value") {
            let value = self.expr_as(value, written);
            self.b.returned(value);
        }
        self.b.close();
    }
}

fn is_receiver(param: Node<'_>) -> bool {
    param.kind() == "self_parameter" || param.field("pattern").is_some_and(|pattern| pattern.kind() == "self")
}
