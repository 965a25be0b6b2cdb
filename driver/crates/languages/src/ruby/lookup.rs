//! Finding constants, methods and variables among the parts of classes and their ancestors.
//!
//! An *owner* is a class or module, as a value of it. One that the repo never opens by its own name, such as a gem's
//! class or a namespace that only a folder makes, is external, and can still have members in the repo.

use super::library;
use super::rails::RELATION;
use super::rails::views::VIEW;
use super::vocabulary::{
    ANCESTORS, BARE, CONSTANT, FAMILY, HEIRS, HOME, INCLUDES, INSTANCE, LENDS, LENT, MODULE, PREPENDS, SINGLETON,
    SUPERCLASS,
};
use graphify_facts::{Entry, Expr, Flags, Kind, Name, Space};
use graphify_resolve::{Ask, Candidate, Decl, Evaluator, Ty, Unit};

/// How many ancestors of one class are searched.
const MAX_ANCESTORS: usize = 48;

/// What a class or module with more heirs than this sends to itself says too little about any of them.
const MAX_HEIRS: usize = 12;

pub(super) const OBJECT: Ty<'static> = Ty::External(Name::fixed("Object"), &[]);

pub(super) type Found<'a> = (&'a Unit<'a>, &'a Entry);
/// An owner, and the side of it that is searched.
pub(super) type Place<'a> = (Ty<'a>, Space);

#[derive(Clone, Copy)]
pub(super) struct Lookup<'e, 'a> {
    pub ev: &'e Evaluator<'a>,
    /// The file that asks.
    pub unit: &'a Unit<'a>,
}

/// The owner that `value` is a value of.
fn owner_of(value: Ty<'_>) -> Ty<'_> {
    match value {
        Ty::Var(class) => Ty::Instance(class, &[]),
        Ty::Tuple(_) => Ty::External(library::ARRAY, &[]),
        Ty::External(name, _) if library::is_class(name) => Ty::External(name, &[]),
        _ => value,
    }
}

impl<'a> Lookup<'_, 'a> {
    /// The owner to which a part or an extension adds.
    fn owner(self, part: Decl<'a>) -> Ty<'a> {
        let ev = self.ev;
        let whole = || match ev.instance(ev.value(part.unit, part.def().ty), &[]) {
            core @ Ty::External(..) if part.has(Flags::OPEN) => core,
            _ => ev.this(part),
        };
        owner_of(ev.apart(whole))
    }

    /// What files publish under a name. Each file is read only when its turn comes.
    pub fn published(self, namespace: Name, name: Name, space: Space) -> impl Iterator<Item = Found<'a>> {
        let units = self.ev.files.publishers(namespace, name).into_iter().filter_map(move |file| self.ev.unit(file));
        let entries = units.flat_map(move |unit| unit.shared(namespace, name).iter().map(move |entry| (unit, entry)));
        entries.filter(move |(_, entry)| entry.space.meets(space))
    }

    /// The entries of a name in all parts of `owner`.
    fn entries(self, owner: Ty<'a>, name: Name, space: Space) -> impl Iterator<Item = Found<'a>> {
        let (shared, whole) = match owner {
            Ty::Instance(class, _) if class.has(Flags::OPEN) => (Some(class.name()), None),
            Ty::Instance(class, _) => (None, Some(class)),
            Ty::External(name, _) if name != Name::NONE => (Some(name), None),
            _ => (None, None),
        };
        let own = whole.into_iter().flat_map(move |class| class.entries(name).iter().map(move |it| (class.unit, it)));
        let parts = shared.into_iter().flat_map(move |class| self.published(FAMILY.extensions_of(class), name, space));
        own.filter(move |(_, entry)| entry.space.meets(space))
            .chain(parts.filter(move |(unit, entry)| self.owner(unit.decl(entry.scope)) == owner))
    }

    pub fn values(self, owner: Ty<'a>, name: Name, space: Space) -> Vec<Ty<'a>> {
        let value = |(unit, entry): Found<'a>| owner_of(self.ev.apart(|| self.ev.value(unit, entry.value)));
        self.entries(owner, name, space).map(value).collect()
    }

    /// A constant that `owner` itself has. [`OBJECT`] has those of the top level.
    pub fn own_constant(self, owner: Ty<'a>, name: Name) -> Option<Ty<'a>> {
        let owner = owner_of(owner);
        if owner == OBJECT && library::is_class(name) {
            return Some(self.ev.type_of(Ty::External(name, &[])));
        }
        let first = |name| match owner == OBJECT {
            true => self.published(FAMILY, name, CONSTANT).next(),
            false => self.entries(owner, name, CONSTANT).next(),
        };
        // Scripts that never run together may each give a value to one top-level name.
        let is_value = |entry: &&Entry| matches!(self.unit.expr(entry.value), Expr::Def(def) if self.unit.decl(def).kind() == Kind::Constant);
        let own = (owner == OBJECT).then(|| self.unit.shared(FAMILY, name).iter().find(is_value)).flatten();
        let (unit, entry) =
            own.map(|it| (self.unit, it)).or_else(|| first(HOME.child(name))).or_else(|| first(name))?;
        self.ev.find(unit, entry.value)
    }

    pub fn inherited_constant(self, owner: Ty<'a>, name: Name) -> Option<Ty<'a>> {
        self.ancestors(owner_of(owner)).into_iter().find_map(|ancestor| self.own_constant(ancestor, name))
    }

    /// What a constant's name means in the body of `scope`.
    pub fn lexical_constant(self, scope: Decl<'a>, name: Name, inherits: bool) -> Ty<'a> {
        let nesting = || scope.outwards().filter(|part| part.kind().is_type()).map(|part| self.owner(part));
        (nesting().find_map(|owner| self.own_constant(owner, name)))
            .or_else(|| self.inherited_constant(nesting().next().filter(|_| inherits)?, name))
            .or_else(|| self.own_constant(OBJECT, name))
            .or_else(|| self.file_mixins().find_map(|mixin| self.own_constant(mixin, name)))
            .unwrap_or_else(|| self.ev.type_of(Ty::External(name, &[])))
    }

    /// The modules that the asking file includes at its top level.
    fn file_mixins(self) -> impl Iterator<Item = Ty<'a>> {
        self.unit
            .root()
            .entries(INCLUDES)
            .iter()
            .rev()
            .map(move |entry| owner_of(self.ev.value(self.unit, entry.value)))
            .filter(|mixin| mixin.class().is_some_and(|class| class.kind() == MODULE))
    }

    /// `owner` among its ancestors, nearest first.
    pub fn ancestors(self, owner: Ty<'a>) -> Vec<Ty<'a>> {
        let kept = owner.class().and_then(|class| Some((class.unit, class.entries(ANCESTORS).first()?)));
        match kept.map(|(unit, entry)| self.ev.apart(|| self.ev.value(unit, entry.value))) {
            Some(Ty::Tuple(ancestors)) => ancestors.to_vec(),
            Some(_) => vec![owner],
            // What is mixed into a class outside the repo is not followed further outside.
            None => {
                let mixins =
                    |how| self.values(owner, how, INSTANCE).into_iter().rev().filter(|it| it.class().is_some());
                let all = |how| mixins(how).flat_map(|mixin| self.ancestors(mixin));
                all(PREPENDS).chain([owner]).chain(all(INCLUDES)).collect()
            }
        }
    }

    /// Works out the ancestors of a class or module of the repo.
    pub fn linearise(self, value: Ty<'a>) -> Ty<'a> {
        let owner = owner_of(value);
        let superclass = self.values(owner, SUPERCLASS, INSTANCE).first().copied();
        let inherited = superclass.map(|superclass| self.ancestors(superclass)).unwrap_or_default();
        let mut all = vec![owner];
        for how in [INCLUDES, PREPENDS] {
            for mixin in self.values(owner, how, INSTANCE).into_iter().take(MAX_ANCESTORS) {
                let mut added = self.ancestors(mixin);
                added.retain(|module| !all.contains(module) && (how == PREPENDS || !inherited.contains(module)));
                let at = usize::from(how == INCLUDES);
                all.splice(at..at, added);
            }
        }
        all.extend(inherited);
        all.truncate(MAX_ANCESTORS);
        Ty::Tuple(self.ev.list(&all))
    }

    /// Where the methods of `owner`'s instances, or of `owner` itself, are looked for.
    fn places(self, owner: Ty<'a>, side: Space) -> Vec<Place<'a>> {
        let instances = |owner| self.ancestors(owner).into_iter().map(|ancestor| (ancestor, INSTANCE));
        if side == INSTANCE {
            return instances(owner).collect();
        }
        let mut places = Vec::new();
        let superclass = |class| self.values(class, SUPERCLASS, INSTANCE).first().copied();
        let mut next_class = None;
        for ancestor in self.ancestors(owner) {
            let is_module = ancestor.class().is_none_or(|class| class.kind() == MODULE);
            if ancestor == owner || !is_module || next_class == Some(ancestor) {
                next_class = superclass(ancestor);
                let mixins = |how| self.values(ancestor, how, SINGLETON).into_iter().rev().flat_map(instances);
                places.extend(mixins(PREPENDS).chain([(ancestor, SINGLETON)]).chain(mixins(INCLUDES)));
            } else {
                let lent = self.values(ancestor, LENDS, INSTANCE).into_iter().filter(|it| it.class().is_some());
                places.extend(lent.flat_map(instances));
                places.extend(ancestor.class().map(|_| (ancestor, LENT)));
            }
        }
        places
    }

    /// The places in which a receiver's members are looked for, and the receiver that they will see.
    fn search(self, receiver: Ty<'a>) -> (Vec<Place<'a>>, Ty<'a>) {
        let (value, side) = if let Ty::Type(&value) = receiver { (value, SINGLETON) } else { (receiver, INSTANCE) };
        let Ty::Super(part) = value else { return (self.places(owner_of(value), side), receiver) };
        let (owner, this) = (self.owner(part), self.ev.this(part));
        let rest = self.places(owner, side).into_iter().skip_while(|&place| place != (owner, side)).skip(1);
        (rest.collect(), if side == SINGLETON { self.ev.type_of(this) } else { this })
    }

    /// What `self` stands for in the members of a place.
    fn env(self, (owner, side): Place<'a>, receiver: Ty<'a>) -> &'a [(Decl<'a>, Ty<'a>)] {
        let this = if side != INSTANCE { self.ev.instance(receiver, &[]) } else { receiver };
        owner.class().map_or(&[], |class| self.ev.list(&[(class, this)]))
    }

    fn method_in(self, place: Place<'a>, name: Name, receiver: Ty<'a>) -> Option<Ty<'a>> {
        let mut found: Vec<_> = self.entries(place.0, name, place.1).collect();
        if found.iter().any(|(unit, _)| unit.file == self.unit.file) {
            found.retain(|(unit, _)| unit.file == self.unit.file);
        }
        self.bound(place, found.into_iter(), receiver)
    }

    /// The members that some entries of a place bind, as `receiver` has them.
    fn bound(self, place: Place<'a>, found: impl Iterator<Item = Found<'a>>, receiver: Ty<'a>) -> Option<Ty<'a>> {
        let ev = self.ev;
        let bound = |(unit, entry): Found<'a>| match ev.find(unit, entry.value) {
            Some(Ty::Defs(methods)) => {
                let env = self.env(place, receiver);
                Ty::Defs(ev.list(&methods.iter().map(|&method| Candidate { env, ..method }).collect::<Vec<_>>()))
            }
            other => other.unwrap_or(Ty::Unknown),
        };
        ev.combine(found.map(bound))
    }

    /// The method that a send runs. One of a library is external, with the receiver as its part.
    pub fn method(self, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        // A relation passes what it lacks on to the class of its model.
        if let Ty::External(RELATION, &[model]) = of {
            let scope =
                self.method(self.ev.type_of(model), ask).filter(|found| matches!(found, Ty::Defs(_) | Ty::Type(_)));
            return scope.or(Some(Ty::External(ask.name, self.ev.list(&[of]))));
        }
        if let Ty::External(VIEW, _) = of {
            return Some(self.in_view(of, ask));
        }
        let (places, receiver) = self.search(of);
        let is_class = matches!(receiver, Ty::Type(_));
        let in_place = |&place: &Place<'a>| self.method_in(place, ask.name, receiver);
        let everyones = ["Object", "Kernel"].map(|name| (Ty::External(Name::fixed(name), &[]), INSTANCE));
        let top_level = || {
            let own = self.unit.root().entries(ask.name).iter().filter_map(|it| self.ev.find(self.unit, it.value));
            (self.ev.combine(own))
                .or_else(|| self.file_mixins().flat_map(|it| self.places(it, INSTANCE)).find_map(|it| in_place(&it)))
                .or_else(|| self.ev.published(FAMILY, Ask { space: INSTANCE, ..ask }))
        };
        let is_super = matches!(of, Ty::Super(_) | Ty::Type(Ty::Super(_)));
        let is_open = places.iter().any(|(owner, _)| owner.class().is_none());
        let found = places.iter().find_map(in_place).or_else(|| self.added_by_rails(&places, receiver, ask));
        let found = found.or_else(|| {
            // A library's class may well have a method of its own by this name.
            let is_reachable = !is_super && (!is_open || receiver == OBJECT || !library::is_universal(ask.name, true));
            is_reachable
                .then(|| everyones.iter().find_map(in_place).or_else(|| (ask.space == BARE).then(top_level)?))?
        });
        if found.is_some() {
            return found;
        }
        if is_class && [Name::fixed("new"), Name::fixed("exception")].contains(&ask.name) {
            let is_module = receiver.parts().iter().any(|it| it.class().is_some_and(|it| it.kind() == MODULE));
            return Some(if is_module || is_super {
                Ty::External(ask.name, self.ev.list(&[receiver]))
            } else {
                receiver
            });
        }
        let is_left_to_heirs = !is_super && !library::is_universal(ask.name, is_class);
        if let Some(found) =
            is_left_to_heirs.then(|| self.in_heirs(receiver, is_open, |heir| self.method(heir, ask))).flatten()
        {
            return Some(found);
        }
        // In a module, `super` leads to an ancestor of whatever includes it.
        let ends_in_object = is_super && receiver.class().is_none_or(|class| class.kind() != MODULE);
        let is_outside =
            |&(owner, _): &Place<'a>| matches!(owner, Ty::External(..)) && library::may_have(owner, ask.name);
        if ends_in_object
            || library::is_universal(ask.name, is_class)
            || places.iter().any(is_outside)
            || self.has_from_library(receiver, ask.name)
        {
            return Some(Ty::External(ask.name, self.ev.list(&[receiver])));
        }
        (is_super || places.iter().any(|(owner, _)| *owner == Ty::Unknown)).then_some(Ty::Unknown)
    }

    /// What a superclass's own methods send to `self` may run a subclass's `def self.keys` in place of theirs.
    pub fn overridden_class_method(self, method: Decl<'a>) -> Option<Decl<'a>> {
        let is_static = method.kind() == Kind::Method && method.has(Flags::STATIC);
        let part = method.parent().filter(|part| is_static && part.kind() == Kind::Class)?;
        let ask = Ask { unit: self.unit, name: method.name(), space: INSTANCE };
        let Ty::Defs([overridden, ..]) = self.method(self.ev.type_of(Ty::Super(part)), ask)? else { return None };
        Some(overridden.decl)
    }

    /// What `find` gives for the classes that include or derive from the one whose `self` is `receiver`.
    ///
    /// What a class with a library's superclass lacks is more likely the library's, so only a module then asks.
    fn in_heirs(self, receiver: Ty<'a>, is_open: bool, find: impl Fn(Ty<'a>) -> Option<Ty<'a>>) -> Option<Ty<'a>> {
        let (Ty::Var(class) | Ty::Type(&Ty::Var(class))) = receiver else { return None };
        if class.name() == Name::NONE || (is_open && class.kind() != MODULE) {
            return None;
        }
        let ev = self.ev;
        let published: Vec<_> = self.published(HEIRS, class.name(), INSTANCE).take(MAX_HEIRS + 1).collect();
        if published.len() > MAX_HEIRS {
            return None;
        }
        let heirs = published.into_iter().map(|(unit, entry)| owner_of(ev.apart(|| ev.value(unit, entry.value))));
        let heirs = heirs.filter(|&heir| self.ancestors(heir).contains(&Ty::Instance(class, &[])));
        let found =
            heirs.filter_map(|heir| find(if matches!(receiver, Ty::Type(_)) { ev.type_of(heir) } else { heir }));
        let found: Vec<_> = found.filter(|found| found.is_known()).collect();
        (!found.is_empty()).then(|| {
            ev.deduce();
            ev.leave_open();
            ev.union(found)
        })
    }

    /// Whether a class gets a method from a library's class or module that is not among its singleton's ancestors.
    fn has_from_library(self, class: Ty<'a>, name: Name) -> bool {
        let is_singleton =
            |&value: &Ty<'a>| self.ancestors(owner_of(value)).contains(&Ty::External(Name::fixed("Singleton"), &[]));
        matches!(class, Ty::Type(value) if name == Name::fixed("instance") && is_singleton(value))
            || self.query_result(name, class, false).is_some()
    }

    /// The fields that a variable of `of` is, or else every value that it is given. Without an `@` it is a column.
    pub fn variable(self, of: Ty<'a>, name: Name) -> Ty<'a> {
        let ev = self.ev;
        let values = |found: Vec<Found<'a>>| {
            ev.deduce();
            (!found.is_empty()).then(|| ev.union(found.iter().map(|(unit, it)| ev.value(unit, it.value))))
        };
        let own = || values(self.unit.root().entries(name).iter().map(|entry| (self.unit, entry)).collect());
        match of {
            // A global that the repo never sets, such as `$1` or `$stdout`, is Ruby's own.
            Ty::Namespace(_) => values(self.published(FAMILY, name, INSTANCE).collect()).unwrap_or(Ty::OUTSIDE),
            Ty::External(VIEW, _) => own().unwrap_or_else(|| self.view_variable(of, name)),
            _ if of == OBJECT => own().unwrap_or(Ty::Unknown),
            _ => self.fields(of, name).unwrap_or(Ty::Unknown),
        }
    }

    /// The furthest ancestor's field comes first, since it is the one that the others share.
    fn fields(self, of: Ty<'a>, name: Name) -> Option<Ty<'a>> {
        let (places, receiver) = self.search(of);
        let is_field = |found: &Ty<'a>| matches!(found, Ty::Defs([first, ..]) if first.decl.kind() == Kind::Field);
        let in_place = |&place: &Place<'a>| self.bound(place, self.entries(place.0, name, place.1), receiver);
        let is_open = places.iter().any(|(owner, _)| owner.class().is_none());
        (self.ev.combine(places.iter().rev().filter_map(in_place).filter(is_field)))
            .or_else(|| self.column(&places, name))
            .or_else(|| self.in_heirs(receiver, is_open, |heir| self.fields(heir, name)))
    }
}
