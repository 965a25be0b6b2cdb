//! C#'s answers to the evaluator's questions.

use super::overloads::{self, stub};
use super::vocabulary::{ENUMERABLE, EXPLICIT, EXTENSIONS, INVOKED, OVERRIDE, Operation, PUBLIC};
use super::{namespaces, operations, razor};
use crate::dialect::stubs;
use graphify_facts::{Expr, ExprId, Flags, Kind, Name, Op, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Edges, Evaluator, Fit, InheritanceRules, Members, NameRules, Rules,
    Stubs, Style, Ty, Unit, ValueRules,
};

pub struct CSharp;

impl Rules for CSharp {
    fn style(&self) -> Style {
        Style { members: Members::Implicit, overloads: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.cs", "library.cs.stubs"))
    }
}

impl NameRules for CSharp {
    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let ask = Ask { unit: scope.unit, name, space };
        (razor::lookup::around_template(ev, ask))
            .or_else(|| space.meets(Space::TYPE).then(|| namespaces::in_root(ev, ask))?)
            .or_else(|| namespaces::through_global_usings(ev, ask))
            .or_else(|| ev.builtin(scope.unit, name, space))
            .or_else(|| razor::lookup::component(ev, ask))
            // A library's class, or a member of a base that cannot be seen. Its name says nothing of its type.
            .or((space == Space::ALL).then_some(Ty::OUTSIDE))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::Library(_) if !ask.space.meets(Space::TYPE) => Some(Ty::External(ask.name, &[])),
            Ty::Namespace(_) | Ty::Library(_) => (ev.find_member(of, ask))
                .or_else(|| ev.builtin(ask.unit, ask.name, Space::TYPE))
                .or(Some(Ty::Library(ask.name))),
            // A type's bases may name the types nested in it, so those must be found without the bases.
            Ty::Type(&class) if ask.space == Space::TYPE => {
                ev.own_member(class, ask).or_else(|| ev.find_member(of, ask)).or(Some(Ty::External(ask.name, &[])))
            }
            _ if ask.space == INVOKED => invoked_member(ev, of, ask),
            _ => (ev.find_member(of, ask)).or_else(|| extensions(ev, of, ask).0).or_else(|| absent_member(ev, of, ask)),
        }
    }
}

impl ValueRules for CSharp {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let mut sequences = [Name::fixed(ENUMERABLE), Name::fixed("IAsyncEnumerable`1")].into_iter();
        sequences.find_map(|sequence| ev.library_argument(unit, of, sequence, 0)).unwrap_or_else(|| {
            let enumerator = ev.call_member(of, Name::fixed("GetEnumerator"), Args::none(unit));
            let current = ev.member(enumerator, Ask { unit, name: Name::fixed("Current"), space: Space::FIELD });
            current.map_or(Ty::Unknown, |current| ev.read(current))
        })
    }

    /// A record is taken apart by its primary constructor, which it binds in a space that no call asks for.
    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        if let Ty::Intersection([Ty::Tuple(items), _]) = of {
            return items.get(index).copied().unwrap_or(Ty::Unknown);
        }
        match ev.find_member(of, Ask { unit, name: Name::fixed("Deconstruct"), space: Space::ALL }) {
            Some(Ty::Defs(&[method, ..])) => ev.param_type(method, index),
            _ => Ty::Unknown,
        }
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).and_then(|op| operations::operate(ev, unit, op, operands)).unwrap_or(Ty::Unknown)
    }
}

impl CallRules for CSharp {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        overloads::select(ev, candidates, args).into_iter().collect()
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        overloads::fit(ev, unit, param, arg)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        if !matches!(callee, Ty::External(..)) {
            return ev.call_result(callee, args);
        }
        // A library can only hand back a type of the repo's that it was given.
        let mut given = args.types.iter().copied().chain(args.values.iter().map(|arg| arg.value));
        let is_foreign = callee.is_foreign() && given.all(|expr| ev.value(args.unit, expr).is_foreign());
        if is_foreign { Ty::OUTSIDE } else { Ty::Unknown }
    }
}

impl InheritanceRules for CSharp {
    fn can_override(&self, method: Decl<'_>) -> bool {
        method.has(OVERRIDE)
    }

    fn can_implement(&self, member: Decl<'_>) -> bool {
        member.has(PUBLIC | EXPLICIT)
    }

    /// An extension that a library's own method hides is there for the targets that lack that method.
    fn may_serve_library<'a>(&self, ev: &Evaluator<'a>, method: Decl<'a>) -> bool {
        let ask = Ask { unit: method.unit, name: method.name(), space: Space::VALUE };
        // The base of a partial class may be named only in a generated part.
        if method.has(OVERRIDE) && method.parent().is_some_and(|class| ev.lineage(ev.this(class)).len() <= 1) {
            return true;
        }
        let Some(first) = method.params().first().filter(|_| !method.unit.shared(EXTENSIONS, ask.name).is_empty())
        else {
            return false;
        };
        let extended = ev.value(method.unit, first.ty);
        extended.class().is_some_and(Decl::is_stub) && ev.own_member(extended, ask).is_some()
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        if decl.kind().is_type() {
            for base in ev.written_bases(decl).iter().filter_map(|base| base.class()) {
                let implements = base.kind() == Kind::Interface && decl.kind() != Kind::Interface;
                let relation = if implements { Relation::Implements } else { Relation::Inherits };
                edges.add(decl, relation, base, false, decl.def().line);
            }
        } else if matches!(decl.kind(), Kind::Method | Kind::Property) && decl.def().node == Some(decl.id) {
            for member in implemented(ev, decl) {
                edges.add(decl, Relation::Overrides, member, false, decl.def().line);
            }
        }
    }
}

/// The interface members that a member implements, with or without saying so.
fn implemented<'a>(ev: &Evaluator<'a>, member: Decl<'a>) -> Vec<Decl<'a>> {
    let ask = Ask { unit: member.unit, name: member.name(), space: INVOKED };
    let class = member.parent().filter(|it| it.kind() != Kind::Interface).and_then(|it| ev.this(it).class());
    let interfaces = match class {
        _ if member.has(EXPLICIT) => ev.written_bases(member).to_vec(),
        Some(class) if !member.has(Flags::PRIVATE) && !member.has(OVERRIDE) => {
            let is_interface = |base: &Ty<'a>| base.class().is_some_and(|base| base.kind() == Kind::Interface);
            ev.bases(class).into_iter().filter(is_interface).flat_map(|base| ev.lineage(base)).collect()
        }
        _ => Vec::new(),
    };
    let declared = |interface| match ev.own_member(interface, ask)? {
        Ty::Defs(members) => ev.same_signature(member, members.iter().copied()).map(|found| found.decl),
        _ => None,
    };
    interfaces.into_iter().filter_map(declared).collect()
}

/// The methods of `of` with the extension methods that apply to it, or else a member that holds a delegate.
fn invoked_member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let methods = Ask { space: Space::VALUE, ..ask };
    let own = ev.find_member(of, methods).or_else(|| ev.find_member(stub(ev, ask.unit, "Object"), methods));
    let (extensions, may_be_extended) = extensions(ev, of, methods);
    (ev.combine(own.into_iter().chain(extensions)))
        .or_else(|| ev.find_member(of, ask))
        .or_else(|| if may_be_extended { Some(Ty::Unknown) } else { absent_member(ev, of, ask) })
}

/// The extensions that the asker sees and that take `of`, the best suited first. Also says whether one more might,
/// through a base that cannot be seen.
fn extensions<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> (Option<Ty<'a>>, bool) {
    let (mut found, mut is_doubtful) = (Vec::new(), false);
    if matches!(of, Ty::Type(_) | Ty::Super(_)) {
        return (None, false);
    }
    for (unit, entry) in ev.shared_entries(EXTENSIONS, ask) {
        let Expr::Def(id) = unit.expr(entry.value) else { continue };
        let decl = unit.decl(id);
        let is_seen = decl.parent().is_some_and(|class| namespaces::sees_extensions(ev, ask.unit, class));
        let Some(&extended) = ev.written_bases(decl).first().filter(|_| is_seen) else { continue };
        match overloads::fit(ev, ask.unit, extended, of) {
            Fit::NO => {}
            fit if fit < Fit::CONVERTED => is_doubtful = true,
            fit => found.push((fit, Candidate { decl, env: ev.list(&ev.matched(extended, of)), through_type: false })),
        }
    }
    // Several projects may each have their own of one name.
    let nearness = |path: &str| graphify_resolve::nearness(path, ask.unit.path);
    found.sort_by_key(|&(fit, extension)| std::cmp::Reverse((fit, nearness(extension.decl.unit.path))));
    let found: Vec<_> = found.into_iter().map(|(_, extension)| extension).collect();
    ((!found.is_empty()).then(|| Ty::Defs(ev.list(&found))), is_doubtful)
}

fn absent_member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if let Ty::Tuple(items) | Ty::Intersection(&[Ty::Tuple(items), _]) = of
        && let Some((_, &item)) = (1..).zip(items).find(|(at, _)| Name::of(&format!("Item{at}")) == ask.name)
    {
        return Some(item);
    }
    match ev.absent_member(of, ask) {
        // `T?` is read as `T`, so its `Value` is the value itself.
        None if ask.name == Name::fixed("Value") => Some(of),
        None if ask.name == Name::fixed("GetValueOrDefault") => {
            ev.find_member(Ty::Instance(ev.builtin_type(ask.unit, Name::fixed("Nullable`1"))?, ev.list(&[of])), ask)
        }
        Some(outside @ Ty::External(..)) if matches!(ask.space, Space::FIELD | Space::ALL) => {
            Some(if outside.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown })
        }
        other => other,
    }
}
