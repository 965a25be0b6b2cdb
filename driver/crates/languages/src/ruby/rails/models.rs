//! Active Record: the methods that associations, scopes and enums define, and what queries give.
//!
//! A query that has not run yet is an external `Relation` of its model.

use super::{Base, is_callback};
use crate::ruby::directives::{arguments, literal, option, symbols};
use crate::ruby::lookup::Lookup;
use crate::ruby::vocabulary::{INSTANCE, Operation, SINGLETON};
use crate::ruby::walker::{Context, Walker};
use crate::shared::syntax::Node;
use graphify_facts::inflection::{pascal_case, plural, singular};
use graphify_facts::{ExprId, Flags, Head, Kind, Name, Reach};
use graphify_resolve::Ty;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The external type of a query, whose argument is its model.
pub const RELATION: Name = Name::fixed("<relation>");

#[derive(Clone, Copy)]
enum Gives {
    Relation,
    Record,
    /// A record, or for `first(3)` an array of them.
    End,
    /// It yields relations: `in_batches`.
    Batches,
}

static QUERIES: LazyLock<FxHashMap<Name, Gives>> = LazyLock::new(|| {
    let table = [
        (
            Gives::Relation,
            "all and annotate associated create_with distinct eager_load except excluding extending find_each from group \
             having in_order_of includes invert_where joins left_joins left_outer_joins limit load load_async lock merge \
             missing none not offset only or order page paginate per preload readonly references reload reorder reselect \
             reverse_order rewhere select strict_loading unscope unscoped where with with_recursive without find_by_sql",
        ),
        (
            Gives::Record,
            "build create create! create_or_find_by create_or_find_by! find find_by find_by! find_or_create_by \
             find_or_create_by! find_or_initialize_by find_signed find_signed! find_sole_by first! first_or_create \
             first_or_create! first_or_initialize last! new second sole take! third",
        ),
        (Gives::End, "first last take"),
        (Gives::Batches, "in_batches find_in_batches"),
    ];
    table.iter().flat_map(|&(gives, names)| names.split(' ').map(move |name| (Name::of(name), gives))).collect()
});

/// The sends in a model's body after which Rails calls no method of the model's without its name being written.
const PLAIN_DIRECTIVES: &str = "accepts_nested_attributes_for alias_attribute attr_readonly attribute default_scope \
    delegate encrypts enum generates_token_for has_many_attached has_one_attached has_rich_text has_secure_password \
    has_secure_token normalizes private private_class_method private_constant protected public scope serialize store \
    store_accessor validates_each with_options";

pub(super) fn is_association(name: &str) -> bool {
    matches!(name, "belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many")
}

impl Walker<'_> {
    /// Says whether all of `call` has been read.
    pub(super) fn model_directive(&mut self, call: Node<'_>, directive: &str) -> bool {
        match (directive, symbols(call).next()) {
            (_, Some((name, at))) if is_association(directive) => {
                self.association(call, name, at, directive.ends_with("many"))
            }
            ("scope", Some((name, at))) => return self.scope(call, name, at),
            ("enum", _) => self.enumeration(call),
            ("alias_attribute", _) if let [(new, _), (old, _)] = symbols(call).collect::<Vec<_>>()[..] => {
                ["", "=", "?"].iter().for_each(|end| self.alias(&[new, end].concat(), INSTANCE, &[old, end].concat()))
            }
            // A gem's directive, such as `devise`, mixes in a module that may call any of the model's methods.
            _ if self.path.contains("models/") && self.b.current_kind() == Kind::Class && !self.context.in_block => {
                let is_plain = PLAIN_DIRECTIVES.split(' ').any(|plain| plain == directive);
                self.mixes_in_unknown |= !is_callback(directive) && !is_plain;
            }
            _ => {}
        }
        false
    }

    /// `scope :by, ->(user) { where(user:) }`
    fn scope(&mut self, call: Node<'_>, name: &str, at: u32) -> bool {
        let closure = |body: Node<'_>| body.kind() == "lambda" || body.field("block").is_some();
        let Some(lambda) = arguments(call).nth(1).filter(|&body| closure(body)) else { return false };
        let block = lambda.field("body").or(lambda.field("block"));
        let parameters = lambda.field("parameters").or_else(|| block?.field("parameters"));
        self.within(Context { side: SINGLETON, ..self.context }, |walker| {
            walker.method(name, at, call, parameters.map_or(lambda.start(), Node::end), |walker| {
                parameters.inspect(|&parameters| walker.parameters(parameters, ""));
                walker.optional(block.and_then(|block| block.field("body")));
                let model = walker.receiver_on(INSTANCE);
                walker.b.op(Operation::Relation, &[model])
            })
        });
        true
    }

    fn association(&mut self, call: Node<'_>, name: &str, at: u32, is_plural: bool) {
        self.method(name, at, call, call.end(), |walker| {
            let candidates = walker.association_classes(call, name, is_plural);
            let model = walker.b.op(Operation::Model, &candidates);
            if is_plural { walker.b.op(Operation::Relation, &[model]) } else { model }
        });
        let others: &[_] = match is_plural {
            true => &[("", "=")],
            false => &[("", "="), ("build_", ""), ("create_", ""), ("create_", "!"), ("reload_", "")],
        };
        others.iter().for_each(|(start, end)| self.alias(&[start, name, end].concat(), self.context.side, name));
    }

    /// Values of the classes that an association may lead to, the likeliest first.
    fn association_classes(&mut self, call: Node<'_>, name: &str, is_plural: bool) -> Vec<ExprId> {
        if let Some(written) = option(call, "class_name").or(option(call, "source_type")) {
            return Vec::from_iter(literal(written).map(|class| self.documented_class(class)));
        }
        let (mut classes, source) = (Vec::new(), option(call, "source").and_then(literal));
        if let Some(through) = option(call, "through").and_then(literal) {
            let between = self.associated(self.context.this, through);
            let sources = source.map_or_else(|| vec![singular(name), plural(name)], |source| vec![source.to_owned()]);
            classes.extend(sources.iter().map(|source| self.associated(between, source)));
        }
        if option(call, "polymorphic").is_none() && source.is_none() {
            classes.push(self.documented_class(&pascal_case(&if is_plural { singular(name) } else { name.into() })));
        }
        classes
    }

    /// One of the records that an association of `record` gives.
    pub(super) fn associated(&mut self, record: ExprId, association: &str) -> ExprId {
        let method = self.b.member(record, association, INSTANCE);
        let records = self.b.invoke(method, &[]);
        self.b.op(Operation::Model, &[records])
    }

    /// `enum :state, [:draft, :sent], prefix: true`, and the older `enum state: { draft: 0 }, _prefix: true`.
    fn enumeration(&mut self, call: Node<'_>) {
        let Some(first) = arguments(call).next() else { return };
        let Some(attribute) = literal(first.field("key").unwrap_or(first)) else { return };
        let is_member =
            |pair: &Node<'_>| pair.field("value").is_some_and(|it| matches!(it.kind(), "integer" | "string"));
        let members: Vec<_> = match first.field("value").or(arguments(call).nth(1)) {
            Some(pair) if pair.kind() == "pair" => arguments(call).filter(is_member).collect(),
            listed => listed.into_iter().flat_map(Node::children).collect(),
        };
        let affix = |keys: [&str; 2]| {
            let written = keys.into_iter().find_map(|key| option(call, key)).filter(|it| it.kind() != "false");
            written.map(|it| literal(it).unwrap_or(attribute))
        };
        let (prefix, suffix) = (affix(["prefix", "_prefix"]), affix(["suffix", "_suffix"]));
        for member in members {
            let Some(name) = literal(member.field("key").unwrap_or(member)) else { continue };
            let name = [prefix, Some(name), suffix].into_iter().flatten().collect::<Vec<_>>().join("_");
            self.enum_member(&name, member);
        }
    }

    /// A member is read by its scopes and by its methods: `Post.draft`, `post.draft?`.
    fn enum_member(&mut self, name: &str, member: Node<'_>) {
        let head = Head::new(Kind::Field, name, member.start(), member.span()).signature(member.span());
        let model = self.receiver_on(INSTANCE);
        let records = self.b.op(Operation::Relation, &[model]);
        let getter = self.b.op(Operation::Getter, &[records]);
        self.b.open(head.flags(Flags::STATIC).reach(Reach::Nowhere));
        self.b.typed(getter);
        let field = self.b.close();
        for (start, end, side) in
            [("", "", SINGLETON), ("not_", "", SINGLETON), ("", "?", INSTANCE), ("", "!", INSTANCE)]
        {
            self.add_method(Name::of(&[start, name, end].concat()), side, field);
        }
    }
}

impl<'a> Lookup<'_, 'a> {
    /// The record of `of`, if that is a relation or the class of a model.
    pub fn model(self, of: Ty<'a>) -> Option<Ty<'a>> {
        let is_base = |&ancestor: &Ty<'a>| Base::of(ancestor) == Some(Base::Record);
        match of {
            Ty::External(RELATION, &[model]) => Some(model),
            Ty::Type(&model) => self.ancestors(Ty::Instance(model.class()?, &[])).iter().any(is_base).then_some(model),
            _ => None,
        }
    }

    /// What the library's method `name` gives, if it is a query of `of`.
    pub fn query_result(self, name: Name, of: Ty<'a>, has_arguments: bool) -> Option<Ty<'a>> {
        if [const { Name::fixed("reload") }, const { Name::fixed("lock!") }].contains(&name) && of.class().is_some() {
            return self.model(self.ev.type_of(of));
        }
        let (gives, model) = (QUERIES.get(&name)?, self.model(of)?);
        let relation = |of| Ty::External(RELATION, self.ev.list(&[of]));
        Some(match gives {
            Gives::Relation | Gives::Batches => relation(model),
            Gives::End if has_arguments => relation(model),
            Gives::Record | Gives::End => model,
        })
    }

    /// What such a method gives to its block.
    pub fn query_yield(self, name: Name, of: Ty<'a>) -> Option<Ty<'a>> {
        let (gives, model) = (QUERIES.get(&name)?, self.model(of)?);
        Some(if matches!(gives, Gives::Batches) { Ty::External(RELATION, self.ev.list(&[model])) } else { model })
    }
}
