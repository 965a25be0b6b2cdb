//! Selectors: the fields and methods of a type, with those that embedding promotes.

use super::packages::{declared, defined, global, published};
use super::vocabulary::{KEY, NAMED};
use graphify_facts::{Kind, Name, Relation, Space};
use graphify_resolve::{Ask, Candidate, Decl, Edges, Evaluator, Ty};

/// How many embedded types are searched.
const MAX_EMBEDDED: usize = 128;
/// How many types may be defined by each other in a row.
const MAX_DEFINITIONS: usize = 16;

pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match of {
        Ty::Module(_) => declared(ev, of, ask),
        Ty::Namespace(_) => declared(ev, of, ask).or(Some(Ty::External(ask.name, &[]))),
        Ty::External(_, args) => Some(Ty::External(ask.name, args)),
        _ if ask.space == Space::TYPE => None,
        _ if ask.space == KEY && underlying(ev, of).class().is_some_and(Decl::is_stub) => {
            global(ev, Ask { space: NAMED, ..ask }).or(Some(Ty::OUTSIDE))
        }
        Ty::Type(_) => selected(ev, ev.instance(of, &[]), ask, true),
        _ => selected(ev, of, ask, false),
    }
}

/// The shallowest field or method of a name.
fn selected<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>, through_type: bool) -> Option<Ty<'a>> {
    let mut unseen = None;
    for level in Levels::of(ev, of) {
        for layer in &level {
            let found = methods(ev, layer.ty, ask, through_type).or_else(|| in_body(ev, layer.body, ask, through_type));
            if found.is_some() {
                // A shallower type that cannot be seen might have had it too.
                if unseen.is_some() {
                    ev.deduce();
                }
                return found;
            }
        }
        unseen = unseen.or_else(|| level.iter().find_map(Layer::unseen));
    }
    match unseen? {
        Ty::External(_, args) => Some(Ty::External(ask.name, args)),
        Ty::Instance(..) => Some(Ty::External(ask.name, &[])),
        _ => Some(Ty::Unknown),
    }
}

/// The methods of a name that are declared with `owner` as their receiver.
fn methods<'a>(ev: &Evaluator<'a>, owner: Ty<'a>, ask: Ask<'a>, through_type: bool) -> Option<Ty<'a>> {
    let class = with_methods(owner)?;
    let found = published(ev, class.def().shared, class.is_stub(), ask);
    let found: Vec<_> = found.into_iter().filter_map(|method| bound(ev, method, owner, through_type)).collect();
    (!found.is_empty()).then(|| Ty::Defs(ev.list(&found)))
}

/// The definition of a type, if methods can be declared on it.
pub fn with_methods(ty: Ty<'_>) -> Option<Decl<'_>> {
    ty.class().filter(|class| class.def().shared != Name::NONE)
}

/// A method as a member of `owner`, unless it belongs to a twin of that type.
pub fn bound<'a>(ev: &Evaluator<'a>, method: Decl<'a>, owner: Ty<'a>, through_type: bool) -> Option<Candidate<'a>> {
    let scope = method.parent()?;
    let is_owner = |receiver: &Ty<'a>| receiver.class() == owner.class();
    if scope.kind() == Kind::Extension && !ev.apart(|| ev.this(scope)).alternatives().iter().any(is_owner) {
        return None;
    }
    let env = if owner.parts().is_empty() { &[] } else { ev.list(&ev.env_of(scope, owner)) };
    Some(Candidate { decl: method, env, through_type })
}

/// Adds an edge to a method from each twin of its receiver's type. A single type has that edge already.
pub fn twin_edges<'a>(ev: &Evaluator<'a>, method: Decl<'a>, edges: &mut Edges) {
    let Some(Ty::Union(twins)) = method.parent().map(|scope| ev.this(scope)) else { return };
    for twin in twins.iter().filter_map(|twin| twin.class()) {
        edges.add(twin, Relation::Method, method, false, method.def().line);
    }
}

/// A field of a struct, or a method of an interface.
fn in_body<'a>(ev: &Evaluator<'a>, body: Ty<'a>, ask: Ask<'a>, through_type: bool) -> Option<Ty<'a>> {
    let class = body.class()?;
    let entry = class.entries(ask.name).first()?;
    match defined(class.unit, entry.value).filter(|decl| matches!(decl.kind(), Kind::Method | Kind::Field)) {
        Some(member) => Some(Ty::Defs(ev.list(&[bound(ev, member, body, through_type)?]))),
        None => Some(ev.substitute(ev.value(class.unit, entry.value), &ev.env_of(class, body))),
    }
}

/// The type literal behind a type. For a type parameter, that of its constraint.
pub fn underlying<'a>(ev: &Evaluator<'a>, mut ty: Ty<'a>) -> Ty<'a> {
    for _ in 0..MAX_DEFINITIONS {
        ty = match ty {
            Ty::Instance(class, _) if class.def().ty.is_known() => {
                ev.substitute(ev.value(class.unit, class.def().ty), &ev.env_of(class, ty))
            }
            Ty::Var(param) => ev.written_bases(param).first().copied().unwrap_or(Ty::Unknown),
            Ty::Union([twin, ..]) => *twin,
            _ => return ty,
        };
    }
    Ty::Unknown
}

/// A type that gives members: its own methods, and the fields or interface methods of its `body`.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub ty: Ty<'a>,
    pub body: Ty<'a>,
}

impl<'a> Layer<'a> {
    /// Its body, if that may have members that neither the repo nor the stubs show.
    pub fn unseen(&self) -> Option<Ty<'a>> {
        let is_seen = match self.body {
            Ty::Instance(class, _) => !class.is_stub() || class.kind() == Kind::Interface || self.ty != self.body,
            body => matches!(body, Ty::Defs(_)),
        };
        (!is_seen).then_some(self.body)
    }
}

/// A type, then the types that it embeds, then those that they embed.
pub struct Levels<'e, 'a> {
    ev: &'e Evaluator<'a>,
    first: Option<Ty<'a>>,
    /// The layers given so far. Those from `last` on are the latest level.
    seen: Vec<Layer<'a>>,
    last: usize,
}

impl<'e, 'a> Levels<'e, 'a> {
    pub fn of(ev: &'e Evaluator<'a>, ty: Ty<'a>) -> Self {
        Self { ev, first: Some(ty), seen: Vec::new(), last: 0 }
    }

    fn add(&mut self, types: Ty<'a>) {
        for &ty in types.alternatives() {
            let is_same = |seen: &Layer<'a>| seen.ty == ty || (ty.class().is_some() && seen.ty.class() == ty.class());
            if self.seen.len() < MAX_EMBEDDED && !self.seen.iter().any(is_same) {
                self.seen.push(Layer { ty, body: underlying(self.ev, ty) });
            }
        }
    }
}

impl<'a> Iterator for Levels<'_, 'a> {
    type Item = Vec<Layer<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (ev, start) = (self.ev, self.seen.len());
        if let Some(first) = self.first.take() {
            self.add(first);
        }
        for at in std::mem::replace(&mut self.last, start)..start {
            let body = self.seen[at].body;
            let Some(class) = body.class() else { continue };
            let env = ev.env_of(class, body);
            ev.written_bases(class).iter().for_each(|&embedded| self.add(ev.substitute(embedded, &env)));
        }
        (self.seen.len() > start).then(|| self.seen[start..].to_vec())
    }
}
