//! Classes, interfaces, objects and enums, named or not.

use super::members::Parameter;
use super::vocabulary::COMPANION;
use super::walker::{Walker, after, head, word};
use crate::shared::jvm;
use crate::shared::jvm::flags::{NESTED, OBJECT};
use crate::shared::rewrite::is_word;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Relation, Space};

fn body_of(class: Node<'_>) -> Option<Node<'_>> {
    class.children().last().filter(|last| matches!(last.kind(), "class_body" | "enum_class_body"))
}

fn specifiers(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.children().filter(|child| child.kind() == "delegation_specifier").filter_map(Node::first)
}

impl Walker<'_> {
    pub fn class(&mut self, node: Node<'_>) {
        let modifiers = self.modifiers(node);
        let name = node.child("type_identifier").map_or(("Companion", node.start()), |name| (word(name), name.start()));
        let kind = match (node.child("interface"), node.child("enum")) {
            (Some(_), _) => Kind::Interface,
            (_, Some(_)) => Kind::Enum,
            _ => Kind::Class,
        };
        let is_object = node.kind() != "class_declaration";
        let flags = OBJECT.when(is_object) | NESTED.when(!modifiers.has("inner") && self.b.current_kind().is_type());
        let head = head(kind, name, node, &modifiers, body_of(node).map_or(node.end(), Node::start), node.end());
        let head = head.space(Space::TYPE).flags(flags).reach(self.reach(&modifiers));
        let class = self.define(head, Name::of(name.0), |walker, class| {
            walker.heading = Some(class);
            walker.annotate(&modifiers);
            let outer = walker.companion;
            walker.companion = Some(class).filter(|_| node.kind() == "companion_object");
            walker.contents(node, class, modifiers.has("data"));
            walker.companion = outer;
            if is_object {
                let own = walker.b.intern(Expr::This(class));
                walker.b.bind(walker.b.entry(Name::fixed("INSTANCE"), Space::FIELD, own));
            }
        });
        if node.kind() == "companion_object" {
            let instance = self.b.instance(class, &[]);
            self.b.bind(self.b.entry(COMPANION, Space::FIELD, instance));
        }
    }

    /// An object expression, or the body of an enum's entry, which extends `base`. Gives its instance.
    pub fn anonymous_object(&mut self, node: Node<'_>, base: Option<ExprId>) -> ExprId {
        let mut instance = ExprId::UNKNOWN;
        self.define(Head::anonymous(Kind::Class, node.start()), Name::NONE, |walker, class| {
            base.into_iter().for_each(|base| walker.b.bound(base));
            walker.contents(node, class, false);
            instance = walker.b.intern(Expr::This(class));
        });
        instance
    }

    fn contents(&mut self, node: Node<'_>, class: DefId, is_data: bool) {
        self.heading = Some(class);
        self.type_parameters(node);
        self.bases(node);
        self.heading = None;
        let members = || body_of(node).into_iter().flat_map(Node::children);
        let parameters = self.primary_constructor(node, class, is_data);
        self.generated_members(class, is_data.then_some(&parameters));
        let outer = std::mem::replace(
            &mut self.constructor,
            parameters.iter().map(|it| (Name::of(it.name), it.value)).collect(),
        );
        for specifier in specifiers(node) {
            self.initialiser(specifier, |walker| walker.base_arguments(specifier, class));
        }
        if let Some(body) = body_of(node) {
            self.statements(body);
        }
        self.constructor = outer;
        // The one abstract method of a `fun interface` gives lambdas their types.
        let is_abstract =
            |member: &Node<'_>| member.kind() == "function_declaration" && member.child("function_body").is_none();
        if let Some(name) = node.child("fun").and_then(|_| members().find(is_abstract)?.child("simple_identifier")) {
            let own = self.b.intern(Expr::This(class));
            let method = self.b.member(own, word(name), Space::VALUE);
            self.b.bind(self.b.entry(Name::CALL, Space::VALUE, method));
        }
    }

    /// The superclass comes first, since `super(...)` means the first base.
    fn bases(&mut self, node: Node<'_>) {
        let mut written: Vec<_> = specifiers(node).collect();
        written.sort_by_key(|base| base.kind() != "constructor_invocation");
        // Without a primary constructor, only a secondary one's `super(...)` shows that the first base is a class.
        let delegations = body_of(node).into_iter().flat_map(Node::children);
        let mut delegations = delegations.filter(|member| member.kind() == "secondary_constructor");
        let calls_super = delegations
            .any(|it| it.child("constructor_delegation_call").is_some_and(|call| call.child("super").is_some()));
        for (index, base) in written.into_iter().enumerate() {
            let Some(name) = Some(base).filter(|base| base.kind() == "user_type").or(base.child("user_type")) else {
                continue;
            };
            let inherits = base.kind() == "constructor_invocation"
                || (calls_super && index == 0)
                || self.b.current_kind() == Kind::Interface;
            let (_, ty) = self.user_type(name);
            self.b.base(if inherits { Relation::Inherits } else { Relation::Implements }, ty, name.start());
            let functions = || body_of(node).into_iter().flat_map(Node::children);
            let is_written =
                |method: &str| functions().any(|it| it.child("simple_identifier").map(word) == Some(method));
            jvm::repositories::inherit(&mut self.b, ty, name.span(), is_written);
        }
    }

    fn base_arguments(&mut self, specifier: Node<'_>, class: DefId) {
        // They are worked out before there is an instance, so its members are not in scope, but its companion's are.
        self.b.def_mut(self.scope).flags = Flags::HIDDEN | NESTED;
        if specifier.kind() == "constructor_invocation" {
            let (base, args) = (self.b.intern(Expr::Super(class)), self.arguments(specifier, Name::NONE));
            self.b.call(base, &args, specifier.start());
        } else if let Some(delegate) = specifier.child("by").and(specifier.children().last()) {
            self.expr(delegate);
        }
    }

    /// It has no node of its own: the class stands for it.
    fn primary_constructor<'t>(&mut self, node: Node<'t>, class: DefId, is_data: bool) -> Vec<Parameter<'t>> {
        let (list, mut parameters) = (node.child("primary_constructor"), Vec::new());
        let has_secondary = body_of(node).is_some_and(|body| body.child("secondary_constructor").is_some());
        if list.is_none() && (has_secondary || self.b.current_kind() == Kind::Interface) {
            return parameters;
        }
        let mut properties = Vec::new();
        let modifiers = list.map(|list| self.modifiers(list)).unwrap_or_default();
        self.annotate(&modifiers);
        let head =
            Head::anonymous(Kind::Constructor, node.start()).flags(Flags::PRIVATE.when(modifiers.has("private")));
        let constructor = self.define(head, Name::NONE, |walker, _| {
            for param in list.into_iter().flat_map(Node::children) {
                let modifiers = walker.modifiers(param);
                let mut annotations = walker.annotations(&modifiers);
                let written = param.child("modifiers").into_iter().flat_map(Node::children);
                annotations.extend(written.filter(|it| it.kind() == "annotation").map(|it| walker.annotation(it)));
                let is_rest =
                    modifiers.has("vararg") || param.child("modifiers").is_some_and(|it| it.text().contains("vararg"));
                let parameter = walker.parameter(param, is_rest, after(param, "="), &annotations);
                properties.extend(
                    parameter
                        .zip(param.child("binding_pattern_kind"))
                        .map(|(it, keyword)| (it, param, keyword, modifiers, annotations)),
                );
                parameters.extend(parameter);
            }
        });
        self.b.bind(Entry { scope: class, ..self.b.entry(Name::CONSTRUCTOR, Space::VALUE, constructor) });
        for (Parameter { name, value }, param, keyword, modifiers, annotations) in properties {
            let at = param.child("simple_identifier").unwrap_or(keyword).start();
            let head = self::head(Kind::Field, (name, at), param, &modifiers, param.end(), param.end());
            // The methods that the compiler gives a data class read every property.
            let flags = Flags::HIDDEN.when(self.b.in_body()) | Flags::ENTRY.when(is_data);
            let field = self.define(head.flags(flags).space(Space::FIELD), Name::NONE, |walker, field| {
                walker.b.typed(walker.b.facts().typed(value));
                walker.b.decorate(field, &annotations);
            });
            self.expose_property(name, field, keyword.text() == "var", &modifiers);
        }
        parameters
    }

    /// What the compiler adds to a data class with these `components`, and to an enum.
    fn generated_members(&mut self, class: DefId, components: Option<&Vec<Parameter<'_>>>) {
        let own = self.b.intern(Expr::This(class));
        let method = |walker: &mut Self, name: &str, params: &[Parameter<'_>], result| {
            let params = params.iter().map(|param| (param.name, param.value, Passing::Optional));
            let method = jvm::stand_in(&mut walker.b, Kind::Method, None, params, result);
            walker.b.bind(walker.b.entry(Name::of(name), Space::VALUE, method));
        };
        if let Some(components) = components {
            method(self, "copy", components, own);
            for (index, component) in components.iter().enumerate() {
                method(self, &format!("component{}", index + 1), &[], component.value);
            }
        }
        if self.b.current_kind() == Kind::Enum {
            let class = self.b.def(class);
            let own = self.b.instance(class, &[]);
            let [base, array, list] = ["Enum", "Array", "List"].map(|name| self.b.builtin(name, &[own]));
            self.b.bound(base);
            self.b.bind(self.b.entry(Name::fixed("entries"), Space::FIELD, list));
            method(self, "values", &[], array);
            method(self, "valueOf", &[Parameter { name: "value", value: ExprId::UNKNOWN }], own);
        }
    }

    /// Walks code that runs during construction, and so sees the primary constructor's parameters.
    pub fn initialiser(&mut self, node: Node<'_>, walk: impl FnOnce(&mut Self)) {
        self.define(Head::anonymous(Kind::Function, node.start()), Name::NONE, |walker, _| {
            walker.declare_constructor_parameters(node);
            walk(walker);
        });
    }

    /// Declares those that `code` mentions, since all of them for each property would be quadratic.
    pub fn declare_constructor_parameters(&mut self, code: Node<'_>) {
        let words = code.text().split(|c: char| c.is_ascii() && !is_word(c as u8));
        for name in words.chain(code.text().split('`')).filter(|word| !word.is_empty()) {
            if let Some(&value) = self.constructor.get(&Name::of(name)) {
                self.b.declare(name, value);
            }
        }
    }

    pub fn enum_entry(&mut self, node: Node<'_>) {
        let Some(name) = node.child("simple_identifier") else { return };
        let class = self.b.def(self.scope);
        let own = self.b.instance(class, &[]);
        // `entries` and `valueOf` reach it without naming it.
        let head = Head::new(Kind::Constant, word(name), name.start(), node.span()).flags(Flags::STATIC | Flags::ENTRY);
        let signature = name.start()..body_of(node).map_or(node.end(), Node::start);
        self.define(head.signature(signature).space(Space::FIELD), Name::NONE, |walker, _| walker.b.typed(own));
        if node.child("value_arguments").is_some() {
            let (constructor, args) = (self.own_constructor(), self.arguments(node, Name::NONE));
            self.b.call(constructor, &args, name.start());
        }
        if body_of(node).is_some() {
            self.anonymous_object(node, Some(own));
        }
    }

    pub fn own_constructor(&mut self) -> ExprId {
        let of = self.b.this();
        self.b.intern(Expr::Member { of, name: Name::CONSTRUCTOR, space: Space::VALUE })
    }
}
