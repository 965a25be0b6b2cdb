//! Namespaces, classes, aliases and variables, and who can see each.

use super::types::{Declarator, Path, spelling};
use super::vocabulary::{INTERNAL, Operation, REFERENCE, UNHIDDEN, USING};
use super::walker::{Prefix, Walker};
use crate::c::entries;
use crate::c::vocabulary::{FAMILY, FIELDS, IN_HEADERS};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Relation, Space};

/// How many parts of a declaration are searched for a specifier. Any number of declarators may follow them.
const MAX_SPECIFIERS: usize = 16;
/// How many qualifiers of a definition become a part of its name.
const MAX_OWNERS: usize = 64;

/// Whether a declaration has this storage class or qualifier.
pub fn has(declaration: Node<'_>, keyword: &str) -> bool {
    let is_specifier = |part: &Node<'_>| matches!(part.kind(), "storage_class_specifier" | "type_qualifier");
    declaration.children().take(MAX_SPECIFIERS).filter(is_specifier).any(|part| part.text() == keyword)
}

impl Walker<'_> {
    /// Reads `node` if it is a declaration, and says whether it is.
    pub fn item<'t>(&mut self, node: Node<'t>, prefix: Prefix<'_, 't>) -> bool {
        match node.kind() {
            "template_declaration" | "friend_declaration" => {
                let templates: Vec<_> = prefix.templates.iter().copied().chain(node.field("parameters")).collect();
                let is_friend = prefix.is_friend || node.kind() == "friend_declaration";
                let prefix = Prefix { start: prefix.start.or(Some(node.start())), templates: &templates, is_friend };
                if let Some(inner) = node.children().last().filter(|inner| self.b.descend(inner.start())) {
                    self.item(inner, prefix);
                    self.b.ascend();
                }
            }
            "namespace_definition" => self.namespace(node),
            "namespace_alias_definition" => {
                if let (Some(name), Some(target)) = (node.field("name"), node.children().last()) {
                    let target = self.namespace_path(target.text());
                    self.bind(Name::of(name.text()), Space::TYPE, target, true);
                }
            }
            "access_specifier" => self.is_private = node.text().starts_with("private"),
            "using_declaration" => self.using(node),
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                _ = self.class(node, None, prefix)
            }
            "alias_declaration" => self.alias(node, node.field("name"), prefix, |this| this.type_field(node)),
            "type_definition" => self.typedef(node),
            "function_definition" | "declaration" | "field_declaration" => self.declaration(node, prefix),
            "template_instantiation" | "concept_definition" => {}
            _ => return false,
        }
        true
    }

    /// Binds a name in the current scope. Only this file sees an internal one, unless it is a header.
    pub fn bind(&mut self, name: Name, space: Space, value: ExprId, is_internal: bool) {
        self.bind_in(self.b.current(), name, space, value, is_internal);
    }

    pub fn bind_in(&mut self, scope: DefId, name: Name, space: Space, value: ExprId, is_internal: bool) {
        let is_internal = is_internal || self.in_anonymous_namespace;
        let mut entry = Entry { scope, ..self.b.entry(name, space, value) };
        let around = self.b.facts().def(scope);
        match around.kind {
            // The global namespace follows C's rules, which ask what a file includes and is linked with.
            Kind::File => {
                (entry.reach, entry.is_static) = (Reach::Outside, is_internal && value != ExprId::NOTHING);
                if self.is_header {
                    self.b.publish(IN_HEADERS, name, space, ExprId::UNKNOWN);
                }
                let Expr::Def(def) = self.b.expr(value) else { return self.b.bind(entry) };
                if !is_internal && !self.b.facts().def(def).flags.has(Flags::DECLARATION) {
                    self.b.publish(FAMILY, name, space, value);
                }
            }
            Kind::Namespace if is_internal && !self.is_header => {
                entry.reach = Reach::Inside;
                self.b.publish(around.shared.child(INTERNAL), name, space, value);
            }
            _ => {}
        }
        self.b.bind(entry);
    }

    fn namespace(&mut self, node: Node<'_>) {
        let Some(body) = node.field("body") else { return };
        let Some(name) = node.field("name") else {
            let outer = std::mem::replace(&mut self.in_anonymous_namespace, true);
            self.scope_body(body);
            self.in_anonymous_namespace = outer;
            return;
        };
        if node.child("inline").is_some() {
            // Its members are those of the namespace around it.
            let around = Some(self.b.facts().def(self.b.current()).shared).filter(|&shared| shared != Name::NONE);
            let around = self.b.intern(Expr::Namespace(around.unwrap_or(FAMILY)));
            let around = self.b.op(Operation::Scope, &[around]);
            self.bind(Name::of(name.text()), Space::TYPE, around, false);
            return self.scope_body(body);
        }
        let mut parts = name.text().split("::").map(str::trim).filter(|part| !part.starts_with("inline "));
        self.in_namespaces(&mut parts, name.start(), body);
    }

    fn in_namespaces<'t>(&mut self, names: &mut impl Iterator<Item = &'t str>, at: u32, body: Node<'_>) {
        let Some(name) = names.next() else { return self.scope_body(body) };
        self.b.open(Head::new(Kind::Namespace, name, at, body.span()));
        self.nested(at, |this| this.in_namespaces(names, at, body));
        self.b.close();
    }

    fn scope_body(&mut self, body: Node<'_>) {
        self.declarations(body, body.start(), body.end());
    }

    pub fn close_to(&mut self, outer: DefId) {
        while self.b.current() != outer {
            self.b.close();
        }
    }

    fn using(&mut self, node: Node<'_>) {
        let Some(target) = node.first() else { return };
        if node.child("namespace").is_some() {
            if self.b.may_import_all(self.b.current(), node.start()) {
                let namespace = self.namespace_path(target.text());
                self.bind(USING, Space::TYPE, namespace, false);
            }
        } else if self.b.current_kind().is_type() {
            // The members of the base are found there, and this keeps the class's own from hiding them.
            let name = UNHIDDEN.child(Name::of(&spelling(Path::of(target).last)));
            self.bind(name, Space::VALUE, ExprId::UNKNOWN, true);
        } else {
            let (value, _) = self.path(target, Space::ALL);
            self.bind(Name::of(&spelling(Path::of(target).last)), Space::ALL, value, true);
        }
    }

    /// Opens an extension for each qualifier of a name that is being defined. Gives the templates that are left.
    pub fn open_owners<'p, 't>(&mut self, path: &Path<'t>, mut templates: &'p [Node<'t>]) -> &'p [Node<'t>] {
        let mut owner = path.is_global.then(|| self.b.intern(Expr::Namespace(FAMILY)));
        for (index, &scope) in path.scopes.iter().enumerate() {
            let name = spelling(scope);
            let named = match owner {
                Some(owner) => self.b.member(owner, &name, Space::TYPE),
                None => self.b.name(&name, Space::TYPE),
            };
            owner = Some(named);
            if index + MAX_OWNERS < path.scopes.len() {
                continue;
            }
            self.b.open(Head::new(Kind::Extension, &name, scope.start(), scope.span()));
            let ty = match templates {
                [own, rest @ ..] if scope.kind() == "template_type" => {
                    templates = rest;
                    self.template_parameters(*own);
                    let args = self.template_arguments(scope);
                    self.instance(named, &args)
                }
                _ => self.b.op(Operation::Scope, &[named]),
            };
            self.b.typed(ty);
        }
        templates
    }

    /// Closes the extensions of a qualified definition. They may name a namespace, so it is published there too.
    pub fn close_owners(&mut self, outer: DefId, path: &Path<'_>, space: Space, value: ExprId) {
        self.close_to(outer);
        if !path.scopes.is_empty() {
            let around = self.b.facts().def(outer).shared;
            let root = if path.is_global || around == Name::NONE { FAMILY } else { around };
            let namespace = root.path(path.scopes.iter().map(|scope| scope.text()));
            self.b.publish(namespace, Name::of(&spelling(path.last)), space, value);
        }
    }

    /// Defines a class or an enum, and gives a value of it. `typedef` names one that has no name of its own.
    pub fn class<'t>(&mut self, node: Node<'t>, typedef: Option<Node<'t>>, prefix: Prefix<'_, 't>) -> ExprId {
        let (path, outer) = (node.field("name").or(typedef).map(Path::of), self.b.current());
        let Some(body) = node.field("body") else {
            if let Some(path) = path.filter(|_| outer == DefId::FILE) {
                self.bind(Name::of(&spelling(path.last)), Space::TYPE, ExprId::NOTHING, true);
            }
            return ExprId::UNKNOWN;
        };
        let kind = match node.kind() {
            "class_specifier" => Kind::Class,
            "enum_specifier" => Kind::Enum,
            _ => Kind::Struct,
        };
        let start = prefix.start.unwrap_or(node.start());
        let templates = path.as_ref().map_or(prefix.templates, |path| self.open_owners(path, prefix.templates));
        let name = path.as_ref().map(|path| (spelling(path.last), path.last.start()));
        let head = match &name {
            Some((name, at)) => Head::new(kind, name, *at, start..node.end()).signature(start..body.start()),
            None => Head::anonymous(kind, start),
        };
        let id = self.b.open(head.flags(self.visibility(false)).reach(Reach::Nowhere));
        templates.iter().for_each(|&list| self.template_parameters(list));
        let bases = node.child("base_class_clause").into_iter().flat_map(Node::children);
        for base in bases.filter(|base| !matches!(base.kind(), "access_specifier" | "attribute_declaration")) {
            let ty = self.base(base, outer);
            self.b.base(Relation::Inherits, ty, base.start());
        }
        let class = self.b.def(id);
        let value = self.b.instance(class, &[]);
        let mut enumerators = Vec::new();
        if kind == Kind::Enum {
            enumerators = self.enumerators(body, value);
        } else {
            let outer = std::mem::replace(&mut self.is_private, kind == Kind::Class);
            self.scope_body(body);
            self.is_private = outer;
        }
        self.b.close();
        // The name of a specialisation goes on meaning its template.
        if let Some(path) = path.filter(|path| path.last.kind() != "template_type") {
            self.bind(Name::of(path.last.text()), Space::TYPE, class, !self.is_header);
            self.close_owners(outer, &path, Space::TYPE, class);
        }
        self.close_to(outer);
        if kind == Kind::Enum && node.child("class").or(node.child("struct")).is_none() {
            enumerators.into_iter().for_each(|(name, member)| self.bind(name, Space::VALUE, member, !self.is_header));
        }
        value
    }

    /// A base is looked up around its class, whose own members depend on it.
    fn base(&mut self, base: Node<'_>, around: DefId) -> ExprId {
        let path = Path::of(base);
        let mut owner = path.is_global.then(|| self.b.intern(Expr::Namespace(FAMILY)));
        let parent = self.b.facts().def(self.b.current()).parent.max(around);
        let mut ty = ExprId::UNKNOWN;
        for part in path.scopes.into_iter().chain([path.last]) {
            let mut named = self.part(owner, part, Space::TYPE);
            if let Expr::Name { name, space, .. } = self.b.expr(named) {
                named = self.b.intern(Expr::Name { scope: parent, name, space });
            }
            let args = self.template_arguments(part);
            ty = self.instance(named, &args);
            owner = Some(if args.is_empty() { named } else { self.b.type_of(ty) });
        }
        ty
    }

    fn enumerators(&mut self, body: Node<'_>, ty: ExprId) -> Vec<(Name, ExprId)> {
        let define = |enumerator: Node<'_>| {
            let name = enumerator.field("name")?;
            let head = Head::new(Kind::Constant, name.text(), name.start(), enumerator.span());
            self.b.open(
                head.signature(enumerator.span()).flags(Flags::HIDDEN.when(self.b.in_body() || self.hides_definitions)),
            );
            self.b.typed(ty);
            self.field_expr(enumerator, "value");
            Some((Name::of(name.text()), self.b.close()))
        };
        body.children().filter_map(define).collect()
    }

    /// Who can use a definition that starts here. A class's friends, and its methods' bodies, may be in any file.
    pub fn visibility(&self, is_static: bool) -> Flags {
        match self.b.current_kind() {
            _ if self.hides_definitions => Flags::HIDDEN,
            Kind::File | Kind::Namespace => {
                Flags::PRIVATE.when(!self.is_header && (is_static || self.in_anonymous_namespace))
            }
            kind => Flags::INTERNAL.when(kind.is_type() && self.is_private),
        }
    }

    /// Whether the text from `start` to `end` has an attribute that hands a definition to a loader.
    pub fn is_kept(&self, start: u32, end: u32) -> bool {
        // Attributes are blanked for the grammar, so one that leads the declaration lies before its node.
        let before = self.text.get(..start as usize).unwrap_or_default();
        let line = before.rfind(['\n', ';', '}']).map_or(0, |at| at + 1);
        self.text.get(line..end as usize).is_some_and(entries::is_kept)
    }

    fn alias(
        &mut self,
        node: Node<'_>,
        name: Option<Node<'_>>,
        prefix: Prefix<'_, '_>,
        meant: impl FnOnce(&mut Self) -> ExprId,
    ) {
        let Some(name) = name else { return };
        let span = prefix.start.unwrap_or(node.start())..node.end();
        let head = Head::new(Kind::Alias, name.text(), name.start(), span.clone()).signature(span);
        self.b.open(head.flags(Flags::HIDDEN.when(self.b.in_body() || self.hides_definitions)).reach(Reach::Nowhere));
        prefix.templates.iter().for_each(|&list| self.template_parameters(list));
        let ty = meant(self);
        self.b.typed(ty);
        let alias = self.b.close();
        self.bind(Name::of(name.text()), Space::TYPE, alias, !self.is_header);
    }

    fn typedef(&mut self, node: Node<'_>) {
        let Some(written) = node.field("type") else { return };
        let declarators: Vec<_> = node.fields("declarator").map(|part| Declarator::of(Some(part))).collect();
        let plain = declarators.iter().find(|declarator| declarator.pointers == 0).and_then(|plain| plain.name);
        // `typedef struct { ... } Name` and `typedef struct Name Name` add no name to the struct's.
        let tag = written.field("name").filter(|_| written.kind().ends_with("_specifier"));
        let own = tag.or(plain.filter(|_| written.field("body").is_some()));
        let class = own.map(|_| self.class(written, own, Prefix { start: Some(node.start()), ..Prefix::default() }));
        for declarator in declarators.iter().filter(|it| it.name.map(Node::text) != own.map(Node::text)) {
            self.alias(node, declarator.name, Prefix::default(), |this| {
                let base = class.filter(|class| class.is_known()).unwrap_or_else(|| this.ty(written));
                this.declared(base, declarator)
            });
        }
    }

    fn declaration<'t>(&mut self, node: Node<'t>, prefix: Prefix<'_, 't>) {
        let defined = node.field("type").filter(|ty| ty.field("body").is_some()).map(|ty| self.class(ty, None, prefix));
        let mut parts = node.children();
        while let Some(part) = parts.find(|part| part.role() == "declarator") {
            let mut declarator = Declarator::of(Some(part));
            let Some(name) = declarator.name else { continue };
            let is_local = self.b.current_kind().is_callable();
            if declarator.function.is_some() && (!is_local || node.kind() == "function_definition") {
                self.function(node, name, &declarator, prefix);
                continue;
            }
            let mut own = parts.clone().take_while(|next| next.role() != "declarator");
            declarator.value = declarator.value.or(own.find(|next| matches!(next.role(), "value" | "default_value")));
            if is_local {
                let base = defined.unwrap_or_else(|| self.type_field(node));
                self.local(node, base, &declarator);
            } else {
                self.variable(node, name, defined, &declarator, prefix);
            }
        }
    }

    fn variable<'t>(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        base: Option<ExprId>,
        declarator: &Declarator<'t>,
        prefix: Prefix<'_, 't>,
    ) {
        let (path, outer) = (Path::of(name), self.b.current());
        let (is_member, is_static) = (self.b.current_kind().is_type(), has(node, "static"));
        let is_declaration = declarator.value.is_none() && (has(node, "extern") || (is_member && is_static));
        let kind = match is_member && !is_static {
            true => Kind::Field,
            false if has(node, "const") || has(node, "constexpr") => Kind::Constant,
            false => Kind::Variable,
        };
        let flags = Flags::HIDDEN.when(is_declaration || (is_member && self.b.in_body()))
            | self.visibility(is_static)
            | Flags::DECLARATION.when(is_declaration)
            | REFERENCE.when(declarator.is_reference);
        let templates = self.open_owners(&path, prefix.templates);
        let (start, text) = (prefix.start.unwrap_or(node.start()), spelling(path.last));
        let head = Head::new(kind, &text, path.last.start(), start..node.end());
        self.b.open(
            head.signature(start..declarator.value.map_or(node.end(), Node::start)).flags(flags).reach(Reach::Nowhere),
        );
        templates.iter().for_each(|&list| self.template_parameters(list));
        let base = base.unwrap_or_else(|| self.type_field(node));
        let ty = self.declared(base, declarator);
        self.b.typed(ty);
        if declarator.value.is_some() || !(is_declaration || kind == Kind::Field) {
            let value = self.initialise(node, ty, declarator);
            self.b.returned(value);
        }
        let variable = self.b.close();
        if kind == Kind::Field {
            self.bind(FIELDS, Space::FIELD, variable, false);
        }
        self.bind(Name::of(&text), Space::VALUE, variable, is_static);
        self.close_owners(outer, &path, Space::VALUE, variable);
    }
}
