//! Classes, modules, methods and constants.

use super::vocabulary::{
    ANCESTORS, CONSTANT, FAMILY, HEIRS, HOME, INCLUDES, INSTANCE, LENT, MODULE, OWN_CONSTANT, Operation, SINGLETON,
    SUPERCLASS,
};
use super::walker::{Context, Walker};
use super::{library, rails, yard};
use crate::shared::paths;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Relation, Space};

/// How many names of a path become a part of the qualified names of what is defined there.
const MAX_OWNERS: usize = 64;

/// `User` for `Admin::User`.
fn last_name(constant: Node<'_>) -> Name {
    Name::of(constant.field("name").unwrap_or(constant).text())
}

impl Walker<'_> {
    /// Runs `walk` in another context. Control goes on after it, whatever it does.
    pub fn within<T>(&mut self, context: Context, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.context, context), std::mem::take(&mut self.has_left));
        let value = walk(self);
        (self.context, self.has_left) = outer;
        value
    }

    /// Adds an entry to the class or module being defined. At the top level every file sees it.
    pub fn add(&mut self, name: Name, space: Space, value: ExprId) {
        let scope = self.context.holder;
        // A method in a top-level block, as in a spec, belongs to whatever runs the block.
        if scope == DefId::FILE && (space == CONSTANT || !self.context.in_block) {
            self.b.publish(FAMILY, name, space, value);
        }
        if scope != DefId::FILE || space != CONSTANT {
            self.b.bind(Entry { scope, ..self.b.entry(name, space, value) });
        }
    }

    /// What a constant or a path of constants names. Anything else is read as an expression.
    pub fn constant(&mut self, node: Node<'_>, space: Space) -> ExprId {
        if let Some(package) = rails::package_of(node.text().trim_start_matches(':')) {
            self.b.uses(package);
        }
        match (node.kind(), node.field("scope"), node.field("name")) {
            ("constant", ..) => {
                self.b.intern(Expr::Name { scope: self.context.nesting, name: Name::of(node.text()), space })
            }
            ("scope_resolution", None, Some(name)) => {
                self.b.intern(Expr::Name { scope: DefId::FILE, name: Name::of(name.text()), space })
            }
            ("scope_resolution", Some(scope), Some(name)) => {
                let of = self.nested(scope.start(), |walker| walker.constant(scope, space));
                self.b.member(of, name.text(), CONSTANT)
            }
            _ => self.expression(node),
        }
    }

    /// Runs `walk` as a body of the class or module that `path` names, but in the present nesting.
    pub fn reopened<T: Default>(&mut self, path: Node<'_>, walk: impl FnOnce(&mut Self) -> T) -> T {
        let this = self.constant(path, CONSTANT);
        let names = std::iter::successors(Some(path), |path| path.field("scope"));
        let names: Vec<_> = names.take(MAX_OWNERS).map(|path| path.field("name").unwrap_or(path)).collect();
        self.nested(path.start(), |walker| {
            // The outer extensions only lend their names to the qualified names of what is defined here.
            for name in names.iter().rev() {
                walker.b.open(Head::new(Kind::Extension, name.text(), name.start(), name.span()));
            }
            let value = walker.b.instance(this, &[]);
            walker.b.typed(value);
            let holder = walker.b.current();
            walker.add_ancestors(holder, value);
            let context = Context { holder, this, side: INSTANCE, method: None, is_closure: true, ..walker.context };
            let outer = std::mem::replace(&mut walker.class_name, names.first().map(|name| name.text().to_owned()));
            let value = walker.within(context, walk);
            walker.class_name = outer;
            names.iter().for_each(|_| _ = walker.b.close());
            value
        })
    }

    fn add_ancestors(&mut self, scope: DefId, value: ExprId) {
        let ancestors = self.b.op(Operation::Ancestors, &[value]);
        self.b.bind(Entry { scope, reach: Reach::Inside, ..self.b.entry(ANCESTORS, INSTANCE, ancestors) });
    }

    /// Runs `define` with the last name of `path`, inside what the names before it mean.
    fn at_path(&mut self, path: Node<'_>, define: impl FnOnce(&mut Self, Node<'_>) -> ExprId) -> ExprId {
        match (path.field("scope"), path.field("name")) {
            (Some(scope), Some(name)) if scope.kind() != "self" => self.reopened(scope, |walker| define(walker, name)),
            (None, Some(name)) => self.within(Context { holder: DefId::FILE, ..self.context }, |it| define(it, name)),
            (_, Some(name)) => define(self, name),
            // A block changes where methods go, but not constants.
            (_, None) => self.within(Context { holder: self.context.nesting, ..self.context }, |it| define(it, path)),
        }
    }

    pub fn class_statement(&mut self, node: Node<'_>) -> ExprId {
        let Some(path) = node.field("name") else { return ExprId::UNKNOWN };
        let kind = if node.kind() == "class" { Kind::Class } else { MODULE };
        let superclass = node.field("superclass").and_then(Node::first);
        self.at_path(path, |walker, name| {
            let signature = node.start()..superclass.unwrap_or(path).end();
            let head = Head::new(kind, name.text(), name.start(), node.span()).signature(signature);
            walker.class(head, name.text(), superclass, |walker| {
                walker.context = Context { nesting: walker.context.holder, is_closure: false, ..walker.context };
                walker.optional(node.field("body"));
            })
        })
    }

    /// One part of the class or module `name`, or the whole of one without a name.
    pub fn class(
        &mut self,
        head: Head<'_>,
        name: &str,
        superclass: Option<Node<'_>>,
        body: impl FnOnce(&mut Self),
    ) -> ExprId {
        let (outer, key) = (self.context.holder, Name::of(name));

        let holder = self.b.open(head.flags(Flags::OPEN.when(!name.is_empty())).reach(Reach::Nowhere));
        // A superclass that is made on the spot, as by `Struct.new`, has its methods named after this class.
        let outside = Context { is_closure: true, ..self.context };
        let base = superclass.map(|node| self.within(outside, |walker| walker.constant(node, CONSTANT)));
        let (part, mut value) = (self.b.def(holder), self.b.this());
        if !name.is_empty() {
            let whole = if outer == DefId::FILE {
                Expr::Name { scope: outer, name: key, space: OWN_CONSTANT }
            } else {
                let around = self.b.intern(Expr::This(outer));
                Expr::Member { of: self.b.type_of(around), name: key, space: OWN_CONSTANT }
            };
            let whole = self.b.intern(whole);
            self.b.typed(whole);
            self.add(key, CONSTANT, part);
            if superclass.is_some() || paths::stem(self.path).replace(['_', '-'], "").eq_ignore_ascii_case(name) {
                self.add(HOME.child(key), CONSTANT, part);
            }
            if outer == DefId::FILE && library::is_class(key) {
                value = self.b.instance(whole, &[]);
            }
        }
        self.add_ancestors(holder, value);
        let this = self.b.type_of(value);
        let context = Context {
            is_closure: true,
            superclass: superclass.map(last_name),
            ..Context::of_body(holder, self.context.nesting, this)
        };
        let first_site = self.b.facts().sites.len();
        let around = (self.class_name.replace(name.to_owned()), std::mem::take(&mut self.mixes_in_unknown));
        self.within(context, |walker| {
            if let Some(superclass) = superclass.filter(|_| !name.is_empty()) {
                walker.derive_table(around.0.as_deref(), name);
                walker.publish_heir(superclass);
                walker.publish_controller(name);
            }
            body(walker);
            // The bases that overrides are found in: the last module included comes first.
            let sites = walker.b.facts().sites[first_site..].iter().rev();
            let mixins = sites.filter(|site| site.owner == holder && site.relation == Relation::Implements);
            for mixin in mixins.map(|site| site.expr).collect::<Vec<_>>() {
                if matches!(walker.b.expr(mixin), Expr::Instance { .. }) {
                    walker.b.bound(mixin);
                }
            }
            if let Some((base, node)) = base.zip(superclass) {
                let base = walker.b.instance(base, &[]);
                walker.add(SUPERCLASS, INSTANCE, base);
                walker.b.base(Relation::Inherits, base, node.start());
                if walker.mixes_in_unknown {
                    walker.b.bound(ExprId::UNKNOWN);
                }
            }
        });
        (self.class_name, self.mixes_in_unknown) = around;
        self.b.close();
        this
    }

    /// Lets the methods of `ancestor` find those of the class being defined. A test's double is left out.
    fn publish_heir(&mut self, ancestor: Node<'_>) {
        let holder = self.context.holder;
        if holder != DefId::FILE && !self.b.facts().def(holder).flags.has(Flags::TEST) {
            let heir = self.b.intern(Expr::This(holder));
            self.b.publish(HEIRS, last_name(ancestor), INSTANCE, heir);
        }
    }

    /// Makes a module an ancestor. `how` is the entry that says where it goes.
    pub fn mix_in(&mut self, how: Name, side: Space, node: Node<'_>) {
        let module = self.constant(node, OWN_CONSTANT);
        let value = self.b.instance(module, &[]);
        self.add(how, side, value);
        if side == INSTANCE {
            self.publish_heir(node);
        }
        let current = self.b.facts().def(self.b.current());
        if current.kind.is_type() && current.node.is_some() {
            let is_base = how == INCLUDES && side == INSTANCE;
            self.b.site(Relation::Implements, if is_base { value } else { module }, node.start());
        } else {
            self.b.reference(module, node.start());
        }
    }

    /// Runs `walk` where a `def` adds a method to `object` alone.
    fn on_singleton(&mut self, object: Node<'_>, walk: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let on_class = |walker: &mut Self| walker.within(Context { side: SINGLETON, ..walker.context }, walk);
        match object.kind() {
            "self" if self.context.holder == DefId::FILE || !self.b.in_body() => on_class(self),
            "constant" if self.b.facts().def(self.context.holder).name == Name::of(object.text()) => on_class(self),
            "constant" | "scope_resolution" => self.reopened(object, on_class),
            _ => {
                self.expression(object);
                let holder = self.b.open(Head::anonymous(Kind::Class, object.start()));
                let value = self.within(Context { holder, ..self.context }, on_class);
                self.b.close();
                value
            }
        }
    }

    pub fn singleton_class(&mut self, node: Node<'_>) -> ExprId {
        let Some(object) = node.field("value") else { return ExprId::UNKNOWN };
        self.on_singleton(object, |walker| walker.optional(node.field("body")))
    }

    pub fn method_statement(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
        let parameters = node.field("parameters");
        let define = |walker: &mut Self| {
            walker.method(name.text(), name.start(), node, parameters.unwrap_or(name).end(), |walker| {
                let is_hook = name.text() == "included" && node.field("object").is_some();
                let includer = parameters.and_then(Node::first).filter(|_| is_hook).map(|it| Name::of(it.text()));
                walker.includer = includer;
                walker.context.is_closure = false;
                let doc = walker.b.comment_above(node.start());
                parameters.into_iter().for_each(|parameters| walker.parameters(parameters, &doc));
                let value = walker.optional(node.field("body"));
                walker.includer = None;
                value
            })
        };
        match node.field("object") {
            Some(object) => self.on_singleton(object, define),
            None => define(self),
        }
    }

    /// Defines a method, whose signature runs from the start of `node`. `body` gives its result.
    pub fn method(
        &mut self,
        name: &str,
        at: u32,
        node: Node<'_>,
        signature_end: u32,
        body: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let Context { holder, side, after_module_function, this, .. } = self.context;
        let (kind, side) = match name {
            _ if holder == DefId::FILE => (Kind::Function, INSTANCE),
            "initialize" if side == INSTANCE => (Kind::Constructor, side),
            _ => (Kind::Method, side),
        };
        let head = Head::new(kind, name, at, node.span()).signature(node.start()..signature_end);
        let flags = Flags::STATIC.when(side == SINGLETON)
            | Flags::INTERNAL.when(self.context.is_private && side == INSTANCE)
            | Flags::ENTRY.when(holder != DefId::FILE && library::is_called_by_runtime(name));
        let def = self.b.open(head.flags(flags).reach(Reach::Nowhere));
        let (name, value) = (Name::of(name), self.b.def(def));
        self.add_method(name, side, value);
        if side == INSTANCE {
            self.offer_helper(name, value);
        }
        if kind == Kind::Constructor {
            self.add(Name::CONSTRUCTOR, side, value);
        }
        if after_module_function {
            self.add_method(name, SINGLETON, value);
        }
        let this = match holder {
            DefId::FILE => this,
            _ => self.receiver_on(if after_module_function { SINGLETON } else { side }),
        };
        let context = Context { this, method: Some((name, side)), is_closure: true, ..self.context };
        let outer = (std::mem::take(&mut self.forwarded), self.block_parameter.take());
        let result = self.within(context, body);
        (self.forwarded, self.block_parameter) = outer;
        self.b.returned(result);
        if let Some(types) = yard::tagged(&self.b.comment_above(node.start()), "@return", "") {
            let documented = self.documented(types);
            self.b.returned(documented);
        }
        self.b.close();
        ExprId::UNKNOWN
    }

    /// The `self` of the methods on one side of the class being defined.
    pub fn receiver_on(&mut self, side: Space) -> ExprId {
        let def = self.b.facts().def(self.context.holder);
        let (whole, is_core) = (def.ty, def.kind.is_type() && library::is_class(def.name));
        let value = match self.b.expr(whole) {
            Expr::Name { .. } if is_core => self.b.instance(whole, &[]),
            _ => self.b.intern(Expr::This(self.context.holder)),
        };
        if side == SINGLETON { self.b.type_of(value) } else { value }
    }

    pub fn add_method(&mut self, name: Name, side: Space, value: ExprId) {
        self.methods.insert((self.context.holder, name, side), value);
        self.add(name, side, value);
        if side == SINGLETON && self.context.is_included {
            self.add(name, LENT, value);
        }
    }

    /// Makes the method `old` of the present side a method of `side` too.
    pub fn alias(&mut self, new: &str, side: Space, old: &str) {
        let known = self.methods.get(&(self.context.holder, Name::of(old), self.context.side)).copied();
        let value = match known {
            Some(value) => value,
            None if self.context.holder == DefId::FILE => return,
            None => {
                let this = self.receiver_on(self.context.side);
                self.b.member(this, old, INSTANCE)
            }
        };
        self.add_method(Name::of(new), side, value);
    }

    pub fn parameters(&mut self, list: Node<'_>, doc: &str) {
        for parameter in list.children() {
            let default = parameter.field("value").map(|value| self.expression(value));
            let passing = match parameter.kind() {
                "identifier" | "destructured_parameter" => Passing::Required,
                "splat_parameter" | "forward_parameter" => Passing::Rest,
                "keyword_parameter" if default.is_none() => Passing::RequiredLabelled,
                "keyword_parameter" => Passing::Labelled,
                "hash_splat_parameter" => Passing::RestLabelled,
                _ => Passing::Optional,
            };
            let label = parameter.field("name").filter(|_| parameter.kind() == "keyword_parameter").map(Node::text);
            let mut value = ExprId::UNKNOWN;
            if parameter.kind() == "block_parameter" {
                self.block_parameter = parameter.field("name").map(|name| Name::of(name.text()));
            } else if parameter.kind() != "hash_splat_nil" {
                value = self.b.param(label.unwrap_or_default(), ExprId::UNKNOWN, passing);
                self.b.param_details(default.unwrap_or_default(), &[]);
                let is_rest = matches!(passing, Passing::Rest | Passing::RestLabelled);
                let label = if is_rest { Name::SPREAD } else { label.map_or(Name::NONE, Name::of) };
                self.forwarded.push(Arg { label, value });
            }
            if parameter.kind() == "forward_parameter" {
                self.b.param("", ExprId::UNKNOWN, Passing::RestLabelled);
            }
            let types = yard::tagged(doc, "@param", parameter.field("name").unwrap_or(parameter).text());
            let documented = types.map_or(ExprId::UNKNOWN, |types| self.documented(types));
            let value = match parameter.kind() {
                "splat_parameter" => self.b.builtin("Array", &[value]),
                _ => self.b.or(documented, value),
            };
            match parameter.field("name").filter(|_| parameter.kind() == "splat_parameter") {
                Some(name) => self.b.declare(name.text(), value),
                None => self.parameter(parameter, value),
            }
        }
    }

    /// Declares the locals of one parameter.
    pub fn parameter(&mut self, parameter: Node<'_>, value: ExprId) {
        let value = match parameter.kind() {
            "splat_parameter" => self.b.builtin("Array", &[]),
            "hash_splat_parameter" => self.b.builtin("Hash", &[]),
            "block_parameter" => self.b.builtin("Proc", &[]),
            "destructured_parameter" => {
                for (index, part) in parameter.children().enumerate() {
                    let item = self.b.item(value, index);
                    self.nested(part.start(), |walker| walker.parameter(part, item));
                }
                return;
            }
            _ => value,
        };
        self.b.declare(parameter.field("name").unwrap_or(parameter).text(), value);
    }

    /// Defines the constant `path` in `statement`. `value` gives what it holds, unless `written` makes a class.
    pub fn constant_definition(
        &mut self,
        path: Node<'_>,
        statement: Node<'_>,
        written: Option<Node<'_>>,
        value: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        self.at_path(path, |walker, name| {
            let first_line = statement.text().lines().next().unwrap_or_default();
            let signature = statement.start()..statement.start() + first_line.len() as u32;
            let head = |kind| Head::new(kind, name.text(), name.start(), statement.span()).signature(signature.clone());
            if let Some(class) = written.and_then(|call| walker.made_class(call, name.text(), head)) {
                return class;
            }
            let def = walker.b.open(head(Kind::Constant).reach(Reach::Nowhere));
            let value = walker.within(Context { is_closure: true, ..walker.context }, value);
            walker.b.def_mut(def).inferred = value;
            let constant = walker.b.close();
            walker.add(Name::of(name.text()), CONSTANT, constant);
            constant
        })
    }
}
