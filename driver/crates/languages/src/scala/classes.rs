//! Classes, traits, objects, enums and givens, and how companions belong together.

use super::vocabulary::{COMPANION, EXTENSIONS, PACKAGE_OBJECT, RECEIVER, TERM};
use super::walker::{Place, Template, Walker, has_modifier, head, spelled};
use crate::shared::jvm::flags::OBJECT;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Relation, Space};
use std::ops::Range;

/// A class or object that has been read, with the rows of the entries made meanwhile.
pub struct Defined(DefId, Range<usize>);

impl Walker<'_> {
    pub fn class(&mut self, node: Node<'_>, place: Place) -> Option<Defined> {
        let (kind, flags) = match node.kind() {
            "trait_definition" => (Kind::Trait, Flags::NONE),
            "enum_definition" => (Kind::Enum, Flags::NONE),
            "object_definition" | "package_object" => {
                let mut bases = node.field("extend").into_iter().flat_map(Node::children);
                (Kind::Class, OBJECT | Flags::ENTRY.when(bases.any(|base| base.text().ends_with("App"))))
            }
            "full_enum_case" => (Kind::Class, Flags::NONE),
            _ => (Kind::Class, Flags::ABSTRACT.when(has_modifier(node, "abstract"))),
        };
        let (name, body) = (node.field("name")?, node.field("body"));
        let first_entry = self.b.facts().entries.len();
        let class = self.b.open(head(kind, node, spelled(name), name.start(), body).flags(flags));
        self.annotate(node);
        let mut generics = self.type_parameters(node.field("type_parameters"));
        if let (Place::Member(enumeration), "full_enum_case") = (place, node.kind()) {
            // A case without type parameters has those of its enum.
            if let (true, Some(around)) = (generics.is_empty(), self.templates.last()) {
                generics.clone_from(&around.generics);
                generics.iter().for_each(|&param| self.b.generic(param));
            }
            if node.field("extend").is_none() {
                let base = self.own_type(enumeration, &generics);
                self.b.bound(base);
            }
        }
        let constructor = self.constructor(node, class);
        if node.child("case").is_some() || node.kind() == "full_enum_case" {
            self.case_members(class, constructor, &generics);
        }
        self.template(class, generics, body);
        let entries = first_entry..self.b.facts().entries.len();
        match kind {
            Kind::Enum => self.enum_members(class),
            Kind::Trait => self.single_abstract_method(class, entries.clone()),
            _ => {}
        }
        let value = self.b.close();
        if has_modifier(node, "implicit") && !flags.has(OBJECT) {
            self.implicit_class(class, constructor, entries.clone());
        }
        let name = if node.kind() == "package_object" { PACKAGE_OBJECT } else { Name::of(spelled(name)) };
        self.define(place, name, if flags.has(OBJECT) { TERM } else { Space::TYPE }, value);
        Some(Defined(class, entries))
    }

    pub fn package_object(&mut self, node: Node<'_>, place: Place) {
        let Place::Package { package, .. } = place else { return };
        let outer = self.scope;
        let inner = self.enter_package(package, node.field("name").map(spelled));
        self.class(node, inner);
        self.scope = outer;
    }

    pub fn own_type(&mut self, class: DefId, generics: &[ExprId]) -> ExprId {
        let args: Vec<_> = generics.iter().map(|&param| self.b.instance(param, &[]).into()).collect();
        let class = self.b.def(class);
        self.b.instance(class, &args)
    }

    /// The primary constructor, which sees the parameters and passes arguments to the bases.
    fn constructor(&mut self, node: Node<'_>, class: DefId) -> DefId {
        let constructor = self.b.open(Head::anonymous(Kind::Constructor, node.start()));
        let mut fields = Vec::new();
        for (index, list) in node.fields("class_parameters").enumerate() {
            let declared = list.children().filter(|param| param.field("name").is_some());
            // Without `val` or `var`, a parameter is a field only if the class is a case class.
            let flags = |param: Node<'_>| match param.child("val").or(param.child("var")) {
                _ if index == 0 && (node.child("case").is_some() || node.kind() == "full_enum_case") => Flags::ENTRY,
                keyword => Flags::HIDDEN.when(keyword.is_none()),
            };
            fields
                .extend(self.parameters(list, index == 0).into_iter().zip(declared.map(|param| (param, flags(param)))));
        }
        let bases = self.parents(node.field("extend").into_iter().flat_map(Node::children), false);
        let value = self.b.close();
        self.define(Place::Member(class), Name::CONSTRUCTOR, Space::VALUE, value);
        self.inherit(&bases);
        for ((name, ty), (param, flags)) in fields {
            self.field(
                head(Kind::Field, param, spelled(name), name.start(), None).flags(flags),
                name,
                ty,
                Place::Member(class),
            );
        }
        constructor
    }

    fn field(&mut self, head: Head<'_>, name: Node<'_>, ty: ExprId, place: Place) {
        self.b.open(head.flags(Flags::HIDDEN.when(self.b.in_body())));
        self.b.typed(ty);
        let value = self.b.close();
        self.define(place, Name::of(spelled(name)), TERM, value);
        self.hide_local(spelled(name));
    }

    /// The types after `extends` or `new`, each with its position. Arguments go to the type before them.
    fn parents<'t>(&mut self, parts: impl Iterator<Item = Node<'t>>, is_new: bool) -> Vec<(ExprId, u32)> {
        let mut written = Vec::new();
        for part in parts {
            match part.kind() {
                "compound_type" | "applied_constructor_type" => written.extend(part.children()),
                _ => written.push(part),
            }
        }
        let mut bases = Vec::new();
        for (index, &part) in written.iter().enumerate() {
            if matches!(part.kind(), "template_body" | "refinement" | "early_defs") {
                continue;
            }
            if part.kind() == "arguments" {
                if index == 0 || written[index - 1].kind() == "arguments" {
                    self.arguments(part);
                }
                continue;
            }
            let (class, types) = self.class_and_arguments(part);
            let mut ty = self.b.instance(class, &types.iter().map(|&ty| ty.into()).collect::<Vec<_>>());
            let list = written.get(index + 1).filter(|next| next.kind() == "arguments");
            let args = list.map(|&list| self.arguments(list)).unwrap_or_default();
            if is_new && bases.is_empty() {
                let made = self.b.call_with(class, &args, &types, part.start());
                ty = if types.is_empty() { self.b.or(made, ty) } else { ty };
            } else if list.is_some() {
                self.b.invoke(class, &args);
            } else if is_new {
                self.b.reference(class, part.start());
            }
            bases.push((ty, part.start()));
        }
        bases
    }

    /// Linearisation searches the last base first.
    fn inherit(&mut self, bases: &[(ExprId, u32)]) {
        bases.iter().rev().for_each(|&(base, at)| self.b.base(Relation::Inherits, base, at));
    }

    pub fn creation(&mut self, node: Node<'_>) -> ExprId {
        let bases = self.parents(node.children(), true);
        let body = node.child("template_body").or_else(|| node.child("compound_type")?.child("refinement"));
        if let (&[(only, _)], None) = (&bases[..], body) {
            return only;
        }
        let class = self.b.open(Head::anonymous(Kind::Class, node.start()));
        self.inherit(&bases);
        self.template(class, Vec::new(), body);
        self.b.close();
        self.b.intern(Expr::This(class))
    }

    fn template(&mut self, class: DefId, generics: Vec<ExprId>, body: Option<Node<'_>>) {
        let Some(body) = body else { return };
        let mut this = self.b.intern(Expr::This(class));
        if let Some(own) = body.child("self_type") {
            if let Some(required) = own.children().nth(1) {
                let required = self.ty(required);
                this = self.b.intersection(&[this, required]);
            }
            own.first().into_iter().for_each(|alias| self.b.declare(spelled(alias), this));
        }
        for name in body.children().filter_map(|member| member.field("pattern")) {
            self.hide_local(spelled(name));
        }
        let outer = self.scope;
        self.enter(this, Flags::NONE);
        self.templates.push(Template { class, generics, this });
        self.statements(body.children(), Place::Member(class));
        self.templates.pop();
        self.scope = outer;
    }

    pub fn members_of(&self, class: DefId, entries: Range<usize>) -> Vec<Entry> {
        let is_member = |it: &&Entry| it.scope == class && it.reach.outside() && it.name != Name::CONSTRUCTOR;
        self.b.facts().entries[entries].iter().filter(is_member).copied().collect()
    }

    fn implicit_class(&mut self, class: DefId, constructor: DefId, entries: Range<usize>) {
        let facts = self.b.facts();
        let Some(&wrapped) = facts.params(facts.def(constructor).params).first() else { return };
        let value = self.b.def(class);
        for member in self.members_of(class, entries).into_iter().filter(|member| member.name != wrapped.name) {
            self.b.publish(EXTENSIONS, member.name, TERM, value);
        }
        self.note(class, RECEIVER, TERM, wrapped.ty);
    }

    /// Tells each object its class. Other languages see an object's members as statics of the type of its name.
    pub fn pair_companions(&mut self, mut types: Vec<Defined>, place: Place) {
        types.sort_by_key(|defined| self.b.facts().def(defined.0).name);
        for (at, Defined(object, entries)) in types.iter().enumerate() {
            let facts = self.b.facts();
            if !facts.def(*object).flags.has(OBJECT) {
                continue;
            }
            let name = facts.def(*object).name;
            let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| types.get(at));
            let Some(class) = beside.map(|other| other.0).find(|&other| facts.def(other).name == name) else {
                let value = self.b.def(*object);
                self.define(place, name, Space::TYPE, value);
                continue;
            };
            let value = self.b.def(class);
            self.note(*object, COMPANION, TERM, value);
            for member in self.members_of(*object, entries.clone()) {
                if let Expr::Def(def) = self.b.expr(member.value)
                    && self.b.facts().def(def).kind == Kind::Method
                {
                    self.b.bind(Entry { scope: class, space: Space::VALUE, is_static: true, ..member });
                }
            }
        }
    }

    pub fn enum_cases(&mut self, node: Node<'_>, place: Place) {
        let Place::Member(enumeration) = place else { return };
        for case in node.children() {
            match (case.kind(), case.field("name")) {
                ("full_enum_case", _) => _ = self.class(case, place),
                ("simple_enum_case", Some(name)) => {
                    self.parents(case.field("extend").into_iter().flat_map(Node::children), false);
                    let own = self.own_type(enumeration, &[]);
                    // `values` and `valueOf` reach it without naming it.
                    let head = head(Kind::Constant, case, spelled(name), name.start(), None).flags(Flags::ENTRY);
                    self.field(head, name, own, place);
                }
                _ => {}
            }
        }
    }

    /// A given is an object if it has members, and otherwise a value. Without a name it is called after its type.
    pub fn given(&mut self, node: Node<'_>, place: Place) {
        let written = || node.children().filter(|it| matches!(it.role(), "return_type" | "extra" | "arguments"));
        let (Some(ty), body) = (written().next(), node.field("body")) else { return };
        let name = node.field("name").map(|name| spelled(name).to_owned()).unwrap_or_else(|| {
            let words = ty.text().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            std::iter::once("given").chain(words).collect::<Vec<_>>().join("_")
        });
        let members = body.filter(|body| body.kind().ends_with("template_body"));
        let (kind, flags) = if members.is_some() { (Kind::Class, OBJECT) } else { (Kind::Constant, Flags::NONE) };
        let given = self.b.open(head(kind, node, &name, node.field("name").unwrap_or(ty).start(), body).flags(flags));
        self.type_parameters(node.child("type_parameters"));
        for list in node.children().filter(|it| matches!(it.kind(), "parameters" | "given_conditional")) {
            self.parameters(list, false);
        }
        if members.is_some() {
            let bases = self.parents(written(), false);
            self.inherit(&bases);
            self.template(given, Vec::new(), members);
        } else {
            let ty = self.ty(ty);
            self.result(ty, body);
        }
        let value = self.b.close();
        self.define(place, Name::of(&name), TERM, value);
    }
}
