//! Types, extensions, aliases and enum cases.

use super::types::is_type;
use super::vocabulary::{CONSTRAINED, Operation};
use super::walker::{Walker, after, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Entry, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

/// The protocols whose requirements the compiler writes from all stored properties or cases, or finds among them.
const SYNTHESISED: [&str; 8] =
    ["Codable", "Decodable", "Encodable", "CodingKey", "Equatable", "Hashable", "Identifiable", "CaseIterable"];

/// The types that an enum's first base can name for the sake of its raw values.
fn is_raw_type(name: &str) -> bool {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(name, "String" | "Character" | "Int" | "UInt" | "Double" | "Float" | "CGFloat")
}

impl Walker<'_> {
    /// The contents of a file, a type or an extension.
    pub fn members(&mut self, body: Node<'_>) {
        let mut stored = Vec::new();
        for member in body.children() {
            self.nested(member.start(), |walker| match member.kind() {
                "import_declaration" => walker.import(member),
                "property_declaration" | "protocol_property_declaration" => walker.properties(member, &mut stored),
                "enum_entry" => walker.cases(member),
                "associatedtype_declaration" => {}
                "ERROR" => walker.members(member),
                _ => _ = walker.expr(member),
            });
        }
        if self.b.current_kind() == Kind::Struct && body.child("init_declaration").is_none() {
            self.memberwise_initialiser(&stored, body.start());
        }
    }

    pub fn type_declaration(&mut self, node: Node<'_>) {
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
        let kind = match node.field("declaration_kind").map(Node::text) {
            Some("extension") => return self.extension(node, name, body),
            Some("struct") => Kind::Struct,
            Some("enum") => Kind::Enum,
            Some("protocol") => Kind::Interface,
            _ => Kind::Class,
        };
        self.open(kind, node, name, Some(body), Flags::NONE);
        self.generics(node);
        self.bases(node);
        let this = self.b.this();
        let mut bases = node.children().filter(|part| part.kind() == "inheritance_specifier");
        let is_synthesised =
            bases.any(|base| is_raw_type(base.text()) || SYNTHESISED.iter().any(|name| base.text().contains(name)));
        let outer = std::mem::replace(&mut self.is_synthesised, is_synthesised);
        self.body_of(this, body);
        self.is_synthesised = outer;
        self.b.close();
    }

    fn body_of(&mut self, receiver: ExprId, body: Node<'_>) {
        let outer = std::mem::replace(&mut self.receiver, receiver);
        self.members(body);
        self.receiver = outer;
    }

    /// Whether a base is a class or a protocol is not written, so the rules add the edges.
    fn bases(&mut self, node: Node<'_>) {
        for base in node.children().filter(|part| part.kind() == "inheritance_specifier").filter_map(Node::first) {
            let ty = self.base_type(base);
            if self.b.current_kind() == Kind::Enum && is_raw_type(base.text()) {
                self.b.bind(self.b.entry(Name::of("rawValue"), Space::FIELD, ty));
            } else if base.kind() == "user_type" {
                self.b.bound(ty);
            }
        }
    }

    fn extension(&mut self, node: Node<'_>, written: Node<'_>, body: Node<'_>) {
        let mut path: Vec<_> = written.children().filter(|part| part.kind() == "type_identifier").collect();
        let (name, named) = match (path.pop(), written.kind()) {
            (Some(name), _) => (word(name), self.type_path(written, false).0),
            (None, sugar) => {
                let name = if sugar == "dictionary_type" { "Dictionary" } else { "Array" };
                (name, self.b.name(name, Space::TYPE))
            }
        };
        // These give the members of `extension A.B` their whole names.
        for &outer in &path {
            self.b.open(Head::new(Kind::Extension, word(outer), outer.start(), node.span()));
        }
        let is_private = node.child("modifiers").is_some_and(|it| it.tokens().any(|it| it.text().ends_with("private")));
        self.b.open(
            Head::new(Kind::Extension, name, written.start(), node.span()).flags(Flags::PRIVATE.when(is_private)),
        );
        let extended = self.b.op(Operation::OwnInstance, &[named]);
        self.b.typed(extended);
        self.bases(node);
        let receiver = match written.kind() {
            "user_type" if written.child("type_arguments").is_none() => self.constrained(node, named),
            _ => Some(self.base_type(written)),
        };
        if let Some(receiver) = receiver {
            self.b.bind(Entry { reach: Reach::Nowhere, ..self.b.entry(CONSTRAINED, Space::ALL, receiver) });
        }
        let receiver = receiver.unwrap_or_else(|| self.self_type());
        self.body_of(receiver, body);
        for _ in 0..=path.len() {
            self.b.close();
        }
    }

    /// What an extension's `where` clause makes of `self`.
    fn constrained(&mut self, node: Node<'_>, named: ExprId) -> Option<ExprId> {
        node.child("type_constraints")?;
        let (mut parts, mut args) = (Vec::new(), Vec::new());
        for (name, value) in self.constraints(node) {
            match name {
                "Self" => parts.push(value),
                _ => args.push(Arg { label: Name::of(name), value }),
            }
        }
        parts.insert(0, self.b.instance(named, &args));
        Some(self.b.intersection(&parts))
    }

    pub fn alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child("type_identifier") else { return };
        self.open(Kind::Alias, node, name, None, Flags::NONE);
        self.generics(node);
        let meant = after(node, "=").map_or(ExprId::UNKNOWN, |meant| self.ty(meant));
        self.b.typed(meant);
        self.b.close();
    }

    fn cases(&mut self, node: Node<'_>) {
        let own = self.self_type();
        let mut parts = node.children().peekable();
        while let Some(name) = parts.find(|part| part.role() == "name") {
            let payload = parts.next_if(|part| part.kind() == "enum_type_parameters");
            let (kind, space) = payload.map_or((Kind::Constant, Space::FIELD), |_| (Kind::Variant, Space::VALUE));
            let head = Head::new(kind, word(name), name.start(), node.span());
            self.b.open(
                head.signature(name.start()..payload.unwrap_or(name).end())
                    .flags(
                        Flags::STATIC | Flags::HIDDEN.when(self.b.in_body()) | Flags::ENTRY.when(self.is_synthesised),
                    )
                    .space(space),
            );
            self.b.typed(own);
            let mut label = "";
            for part in payload.into_iter().flat_map(Node::children) {
                if is_type(part) {
                    let ty = self.ty(part);
                    self.labelled_param(std::mem::take(&mut label), ty, Passing::Optional);
                } else if part.kind() == "simple_identifier" {
                    label = word(part);
                }
            }
            self.b.close();
        }
    }
}
