//! The records that tests get by a name: FactoryBot's `create(:story)`, and the fixture `stories(:first)`.

use crate::ruby::directives::{arguments, is_constant, literal, option, symbols};
use crate::ruby::lookup::Lookup;
use crate::ruby::vocabulary::{FAMILY, INSTANCE, Operation};
use crate::ruby::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::inflection::{pascal_case, singular};
use graphify_facts::{Arg, DefId, Expr, ExprId, Flags, Name};
use graphify_resolve::{Ask, Ty};

/// The namespace in which each factory publishes a value of its class.
const FACTORIES: Name = FAMILY.child(Name::fixed("<factories>"));

impl Walker<'_> {
    /// `factory :admin, class: "User"`. Gives a value of its class, which the factories inside it make too.
    pub fn factory(&mut self, call: Node<'_>) -> Option<ExprId> {
        let (name, _) = symbols(call).next()?;
        let made = match (option(call, "class"), option(call, "parent").and_then(literal)) {
            (Some(class), _) if is_constant(class) => self.instance_of(class),
            (Some(class), _) => self.documented_class(&pascal_case(literal(class)?)),
            (None, Some(parent)) => self.made_by(parent),
            (None, None) => self.context.factory.unwrap_or_else(|| self.documented_class(&pascal_case(name))),
        };
        let aliases = option(call, "aliases").into_iter().flat_map(Node::children).filter_map(literal);
        aliases.chain([name]).for_each(|name| self.b.publish(FACTORIES, Name::of(name), INSTANCE, made));
        Some(made)
    }

    fn made_by(&mut self, factory: &str) -> ExprId {
        let name = self.b.literal(factory);
        self.b.op(Operation::Factory, &[name])
    }

    /// What a send in a test gives, if the library's own `result` is a record.
    pub(super) fn test_record(&mut self, call: Node<'_>, name: &str, args: &[Arg], result: ExprId) -> ExprId {
        let is_plain = call.field("receiver").is_none_or(|it| it.text() == "FactoryBot");
        let is_test = self.b.facts().def(DefId::FILE).flags.has(Flags::TEST);
        let first = arguments(call).next().filter(|it| is_test && is_plain && it.kind() == "simple_symbol");
        let (Some(label), Expr::Call { callee, .. }) = (first.and_then(literal), self.b.expr(result)) else {
            return result;
        };
        let (verb, is_list) =
            name.strip_suffix("_list").or(name.strip_suffix("_pair")).map_or((name, false), |it| (it, true));
        let record = match verb {
            "create" | "build" | "build_stubbed" => {
                let made = self.made_by(label);
                let made = self.b.op(Operation::UnlessDefined, &[callee, made]);
                let class = self.b.type_of(made);
                let maker = self.b.member(class, if verb == "create" { verb } else { "new" }, INSTANCE);
                let attributes: Vec<_> = args.iter().copied().filter(|arg| arg.label != Name::NONE).collect();
                self.b.call(maker, &attributes, call.start());
                if is_list { self.b.builtin("Array", &[made]) } else { made }
            }
            _ if name.ends_with('s') && args.len() == 1 => {
                let record = self.documented_class(&pascal_case(&singular(name)));
                let record = self.b.op(Operation::Model, &[record]);
                self.b.op(Operation::UnlessDefined, &[callee, record])
            }
            _ => return result,
        };
        self.b.or(record, result)
    }
}

impl<'a> Lookup<'_, 'a> {
    /// A value of the class that the factory called `name` makes.
    pub fn made_by(self, name: Ty<'a>) -> Option<Ty<'a>> {
        let Ty::Literal(name) = name else { return None };
        self.ev.published(FACTORIES, Ask { unit: self.unit, name, space: INSTANCE })
    }
}
