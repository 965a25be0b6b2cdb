//! Which interfaces a type satisfies.
//!
//! An interface is published under one of its methods' names, so a type is compared only with those that it shares
//! that method with. A pointer has the methods of what it points to, and it is the pointer's methods that count.

use super::lookup::{Levels, bound, with_methods};
use super::packages::{all_published, defined, package_of};
use super::vocabulary::{COMPOSITES, EVERY_METHOD, INTERFACES};
use graphify_facts::{Flags, Kind, Name, Relation, Space};
use graphify_resolve::{Ask, Candidate, Decl, Edges, Evaluator, Ty};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// How deep function types inside a signature are compared.
const MAX_SIGNATURE_DEPTH: u32 = 3;

/// The methods of a type, promoted ones included.
struct MethodSet<'a> {
    /// A name has several methods if they are twins, and none if a field hides them.
    methods: BTreeMap<Name, Vec<Candidate<'a>>>,
    /// How many of the embedded types lie outside the repo and the stubs.
    unseen: usize,
}

impl<'a> MethodSet<'a> {
    fn of(ev: &Evaluator<'a>, class: Decl<'a>) -> Self {
        let mut set = Self { methods: BTreeMap::new(), unseen: 0 };
        let every = Ask { unit: class.unit, name: EVERY_METHOD, space: Space::ALL };
        for layer in Levels::of(ev, ev.own_instance(class)).flatten() {
            let mut own = BTreeMap::<Name, Vec<Candidate<'a>>>::new();
            if let Some(owner) = with_methods(layer.ty) {
                for method in all_published(ev, owner.def().shared, owner.is_stub(), every) {
                    own.entry(method.name()).or_default().extend(bound(ev, method, layer.ty, false));
                }
            }
            if let Some(body) = layer.body.class() {
                for entry in body.every_entry() {
                    let method = defined(body.unit, entry.value).filter(|decl| decl.kind() == Kind::Method);
                    own.entry(entry.name).or_default().extend(method.and_then(|m| bound(ev, m, layer.body, false)));
                }
            }
            for (name, methods) in own {
                set.methods.entry(name).or_insert(methods);
            }
            set.unseen += usize::from(layer.unseen().is_some());
        }
        set
    }

    fn count(&self) -> usize {
        self.methods.values().filter(|methods| !methods.is_empty()).count()
    }

    /// Each method with the one of `interface` that it stands in for, if these methods satisfy it.
    fn satisfy(&self, ev: &Evaluator<'a>, interface: Decl<'a>) -> Option<Vec<(Decl<'a>, Decl<'a>)>> {
        if !interface.every_entry().iter().all(|entry| self.methods.contains_key(&entry.name)) {
            return None;
        }
        let (wanted, mut pairs) = (Self::of(ev, interface), Vec::new());
        for (name, &required) in wanted.methods.iter().filter_map(|(name, methods)| Some((name, methods.first()?))) {
            let Some(given) = self.methods.get(name) else {
                // A library's type that is embedded is trusted to have the methods of a library's interface.
                if required.decl.is_library() && self.unseen > 0 {
                    continue;
                }
                return None;
            };
            let before = pairs.len();
            let fitting = given.iter().filter(|&&method| stands_in(ev, method, required));
            pairs.extend(fitting.map(|method| (method.decl, required.decl)));
            if pairs.len() == before {
                return None;
            }
        }
        // An embedded interface that cannot be seen asks for one more method at least.
        (self.unseen > 0 || self.count() >= wanted.count() + wanted.unseen).then_some(pairs)
    }
}

/// Whether the type of `method` satisfies the interface that declares `required`.
pub fn satisfies<'a>(ev: &Evaluator<'a>, method: Decl<'a>, required: Decl<'a>) -> bool {
    let interface = required.parent().filter(|parent| parent.kind() == Kind::Interface);
    let pairs = || MethodSet::of(ev, ev.this(method.parent()?).class()?).satisfy(ev, interface?);
    interface.is_some() && pairs().is_some_and(|pairs| pairs.contains(&(method, required)))
}

/// Adds an edge from a type to each interface that it satisfies, and from its methods to those of the interface.
pub fn implementation_edges<'a>(ev: &Evaluator<'a>, class: Decl<'a>, edges: &mut Edges) {
    let set = MethodSet::of(ev, class);
    let under =
        |namespace, name| all_published(ev, namespace, false, Ask { unit: class.unit, name, space: Space::ALL });
    let names = set.methods.iter().filter(|(_, methods)| !methods.is_empty()).map(|(&name, _)| name);
    let mut pending: Vec<_> = names.flat_map(|name| under(INTERFACES, name)).collect();
    let (mut tried, mut linked) = (FxHashSet::default(), FxHashSet::default());
    while let Some(interface) = pending.pop() {
        let Some(pairs) = tried.insert(interface).then(|| set.satisfy(ev, interface)).flatten() else { continue };
        pending.extend(under(COMPOSITES, interface.name()));
        edges.add(class, Relation::Implements, interface, true, class.def().line);
        for (method, required) in pairs {
            if !method.has(Flags::ABSTRACT) && linked.insert((method, required)) {
                let line = if method.unit.file == class.unit.file { method.def().line } else { class.def().line };
                edges.add(method, Relation::Overrides, required, true, line);
            }
        }
    }
}

fn stands_in<'a>(ev: &Evaluator<'a>, method: Candidate<'a>, required: Candidate<'a>) -> bool {
    let is_visible =
        !required.decl.has(Flags::PRIVATE) || package_of(required.decl.unit) == package_of(method.decl.unit);
    is_visible && same_signature(ev, method, required, 0)
}

fn same_signature<'a>(ev: &Evaluator<'a>, given: Candidate<'a>, wanted: Candidate<'a>, depth: u32) -> bool {
    let passings = |function: Candidate<'a>| function.decl.params().iter().map(|param| param.passing);
    let same = |given, wanted| same_type(ev, given, wanted, depth);
    passings(given).eq(passings(wanted))
        && (0..given.decl.params().len()).all(|at| same(ev.param_type(given, at), ev.param_type(wanted, at)))
        && same(ev.result(given), ev.result(wanted))
}

/// Whether two types can be the same. A type parameter of the interface may stand for any.
fn same_type<'a>(ev: &Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>, depth: u32) -> bool {
    let same = |given, wanted| same_type(ev, given, wanted, depth);
    let all = |a: &[Ty<'a>], b: &[Ty<'a>]| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same(a, b));
    match (given, wanted) {
        (Ty::Nothing, _) | (_, Ty::Nothing) => given == wanted,
        (Ty::Tuple(a), Ty::Tuple(b)) => all(a, b),
        (Ty::Tuple(_), _) | (_, Ty::Tuple(_)) => false,
        (Ty::Unknown, _) | (_, Ty::Unknown | Ty::Var(_)) => true,
        (Ty::Union(twins), _) => twins.iter().any(|&twin| same(twin, wanted)),
        (_, Ty::Union(twins)) => twins.iter().any(|&twin| same(given, twin)),
        (Ty::Instance(a, _), Ty::Instance(b, _)) if a.name() == Name::NONE && b.name() == Name::NONE => {
            let names = |literal: Decl<'a>| literal.every_entry().iter().map(|entry| entry.name);
            a.kind() == b.kind() && names(a).eq(names(b))
        }
        (Ty::Instance(a, a_args), Ty::Instance(b, b_args)) => a == b && all(a_args, b_args),
        (Ty::External(a, a_args), Ty::External(b, b_args)) => a == b && all(a_args, b_args),
        (Ty::Defs(&[a]), Ty::Defs(&[b])) => depth == MAX_SIGNATURE_DEPTH || same_signature(ev, a, b, depth + 1),
        _ => false,
    }
}
