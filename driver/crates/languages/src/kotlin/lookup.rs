//! What a name means at a place in the code: a member of a receiver, an extension in scope, or a top-level definition.
//!
//! A called name gives all its candidates, the nearest first, since only the arguments can tell which applies.

use super::vocabulary::{CALLEE, COMPANION, TARGET, VARIABLE};
use crate::java;
use crate::shared::jvm;
use crate::shared::jvm::flags::{NESTED, OBJECT};
use graphify_facts::{Expr, Flags, Kind, Name, Reach, Space};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Fit, Ty, Unit, Value};

/// How many wildcard imports are searched, since searching any number for each name would be quadratic.
const MAX_WILDCARDS: usize = 128;

/// The value that a name means: an object, or the companion of a class.
pub fn as_value<'a>(ev: &Evaluator<'a>, ty: Ty<'a>) -> Ty<'a> {
    let Ty::Type(_) = ty else { return ty };
    let instance = ev.instance(ty, &[]);
    match instance.class() {
        Some(class) if class.has(OBJECT) => instance,
        _ => companion(ev, instance).unwrap_or(ty),
    }
}

fn companion<'a>(ev: &Evaluator<'a>, instance: Ty<'a>) -> Option<Ty<'a>> {
    let class = instance.class()?;
    class.entries(COMPANION).first().map(|entry| ev.value(class.unit, entry.value))
}

/// The receiver type of an extension or a function type.
pub fn receiver_type<'a>(ev: &Evaluator<'a>, function: Candidate<'a>) -> Option<Ty<'a>> {
    ev.written_bases(function.decl).first().map(|&ty| ev.substitute(ty, function.env))
}

pub fn is_extension(decl: Decl<'_>) -> bool {
    !decl.def().bases.is_empty()
}

/// Whether a value is a function or has `invoke`. One of a functional interface cannot be called.
pub fn is_invocable<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, value: Ty<'a>) -> bool {
    let invoke = Ask { unit, name: Name::fixed("invoke"), space: Space::VALUE };
    matches!(value, Ty::Defs(_)) || ev.find_member(value, invoke).is_some()
}

/// Whether a lambda is passed to a library that was given nothing of the repo's.
pub fn is_given_away<'a>(ev: &Evaluator<'a>, lambda: Decl<'a>) -> bool {
    let (unit, context) = (lambda.unit, lambda.def().context);
    let Expr::Expected { call, .. } = unit.expr(context) else {
        return matches!(ev.value(unit, context), ty @ Ty::External(..) if ty.is_foreign());
    };
    Args::of(unit, call).is_some_and(|(callee, args)| {
        let mut values = args.values.iter().map(|arg| ev.value(unit, arg.value));
        matches!(ev.value(unit, callee), ty @ Ty::External(..) if ty.is_foreign())
            && args.types.is_empty()
            && values.all(|value| value.is_foreign() || matches!(value, Ty::Defs(_)))
    })
}

/// The receiver that `scope` itself brings. That of a lambda is unknown if its place is.
pub fn own_receiver<'a>(ev: &Evaluator<'a>, scope: Decl<'a>) -> Option<Ty<'a>> {
    let def = scope.def();
    match def.kind {
        kind if kind.is_type() => Some(ev.this(scope)),
        _ if is_extension(scope) => ev.written_bases(scope).first().copied(),
        Kind::Function if def.context.is_known() => match ev.signature(ev.value(scope.unit, def.context)) {
            Some(expected) => receiver_type(ev, expected).filter(|_| expected.decl.name() == Name::NONE),
            None if is_given_away(ev, scope) => Some(Ty::OUTSIDE),
            None => Some(Ty::Unknown),
        },
        _ => None,
    }
}

/// Something in scope that can supply a name.
#[derive(Clone, Copy)]
enum Level<'a> {
    Receiver(Ty<'a>),
    /// The nested classes, enum entries and static members of a class.
    Statics(Ty<'a>),
    /// The local functions and classes of a body.
    Body(Decl<'a>),
}

/// What is in scope, the innermost first, each with whether it had to be deduced.
fn levels<'a>(ev: &Evaluator<'a>, scope: Decl<'a>) -> Vec<(Level<'a>, bool)> {
    let (mut levels, mut has_instance) = (Vec::new(), true);
    for around in scope.outwards().take_while(|around| around.kind() != Kind::File) {
        let is_class = around.kind().is_type();
        if !is_class {
            levels.push((Level::Body(around), false));
        }
        if let Value { ty: Some(receiver), deduced, .. } = ev.assess(|| own_receiver(ev, around)) {
            let is_reachable = has_instance || !is_class || around.has(OBJECT);
            levels.push((if is_reachable { Level::Receiver(receiver) } else { Level::Statics(receiver) }, deduced));
            if is_class {
                let companions = ev.lineage(receiver).into_iter().filter_map(|class| companion(ev, class));
                levels.extend(companions.map(|companion| (Level::Receiver(companion), false)));
                has_instance |= around.parent().is_some_and(|parent| !parent.kind().is_type());
            }
        }
        has_instance &= !around.has(NESTED);
    }
    levels
}

pub struct Search<'e, 'a> {
    ev: &'e Evaluator<'a>,
    ask: Ask<'a>,
    scope: Decl<'a>,
    /// The functions found so far.
    functions: Vec<Candidate<'a>>,
    /// The nearest thing found that is no function.
    other: Option<Ty<'a>>,
    /// An extension may apply to a receiver whose type cannot be seen in full.
    is_doubtful: bool,
}

impl<'e, 'a> Search<'e, 'a> {
    pub fn new(ev: &'e Evaluator<'a>, scope: Decl<'a>, ask: Ask<'a>) -> Self {
        Self { ev, ask, scope, functions: Vec::new(), other: None, is_doubtful: false }
    }

    /// The name after `receiver` and a dot.
    pub fn qualified(mut self, receiver: Ty<'a>) -> Option<Ty<'a>> {
        let (ev, ask) = (self.ev, self.ask);
        match receiver {
            Ty::Unknown | Ty::Nothing => return Some(Ty::Unknown),
            Ty::Namespace(_) => return ev.member(receiver, ask),
            Ty::Defs(_) if ask.name == Name::fixed("invoke") => return Some(receiver),
            Ty::Union(alternatives) => {
                let each = alternatives.iter().filter_map(|&ty| Self::new(ev, self.scope, ask).qualified(ty));
                return Some(ev.union(each));
            }
            _ => {}
        }
        let value = as_value(ev, receiver);
        if value != receiver {
            self.members(value);
        }
        self.members(receiver);
        if !self.is_settled() {
            let extensions = self.extensions(&levels(ev, self.scope));
            self.extend(value, &extensions);
        }
        self.found().or_else(|| self.absent(receiver))
    }

    /// The name on its own.
    pub fn plain(mut self) -> Option<Ty<'a>> {
        let (ev, ask) = (self.ev, self.ask);
        let levels = levels(ev, self.scope);
        let mut extensions = None;
        for &(level, deduced) in &levels {
            let was_empty = self.found().is_none();
            match level {
                Level::Body(body) => self.add(ev.in_scope(body, ask.name, ask.space)),
                Level::Statics(class) => self.add(ev.find_member(class, ask).filter(|found| is_static(*found))),
                Level::Receiver(receiver) => {
                    self.members(receiver);
                    if !self.is_settled() {
                        let extensions = extensions.get_or_insert_with(|| self.extensions(&levels));
                        self.extend(receiver, extensions);
                    }
                }
            }
            if deduced && was_empty && self.found().is_some() {
                ev.deduce();
            }
            if self.is_settled() {
                return self.found();
            }
        }
        for found in self.top_level() {
            self.add(Some(found));
        }
        let inherited = || {
            let receivers =
                levels.iter().filter_map(|(level, _)| if let Level::Receiver(ty) = *level { Some(ty) } else { None });
            receivers.filter_map(|receiver| self.absent(receiver)).find(|found| !found.is_foreign())
        };
        let outside = if ask.space == CALLEE { Ty::External(ask.name, &[]) } else { Ty::OUTSIDE };
        (self.found())
            .or_else(|| jvm::library_class(ev, ask.name))
            .or_else(|| jvm::root_package(ev, ask.name, ask.space).filter(|_| ask.space == VARIABLE))
            .or_else(inherited)
            .or(Some(outside))
    }

    /// Whether nothing further out can matter.
    fn is_settled(&self) -> bool {
        self.ask.space != CALLEE && self.other.is_some()
    }

    fn found(&self) -> Option<Ty<'a>> {
        let ev = self.ev;
        let functions = (!self.functions.is_empty()).then(|| Ty::Defs(ev.list(&self.functions)));
        let is_library = self.functions.iter().all(|function| function.decl.is_library());
        match (functions, self.other) {
            (Some(functions), Some(class @ Ty::Type(_))) => Some(Ty::Union(ev.list(&[functions, class]))),
            (Some(_), Some(held @ Ty::Defs(_))) if is_library && is_invocable(ev, self.ask.unit, ev.read(held)) => {
                Some(held)
            }
            (functions, other) => functions.or(other),
        }
    }

    /// Adds what a scope or a receiver has of the name. Extensions need a receiver of their own, and are left out.
    fn add(&mut self, found: Option<Ty<'a>>) {
        for &ty in found.iter().flat_map(Ty::alternatives) {
            let Ty::Defs(defs) = ty else {
                self.other.get_or_insert(ty);
                continue;
            };
            defs.iter().filter(|bound| !is_extension(bound.decl)).for_each(|&bound| self.add_definition(bound));
        }
    }

    fn add_definition(&mut self, bound: Candidate<'a>) {
        let decl = bound.decl;
        if decl.has(Flags::PRIVATE) && decl.unit.file != self.ask.unit.file {
            return;
        }
        if decl.kind().holds_value() {
            self.other.get_or_insert(Ty::Defs(self.ev.list(&[bound])));
        } else if self.ask.space == CALLEE {
            self.functions.push(bound);
        } else {
            // A field of a function type.
            self.other.get_or_insert(Ty::Defs(self.ev.list(&[bound])));
        }
    }

    fn members(&mut self, receiver: Ty<'a>) {
        let (ev, ask) = (self.ev, self.ask);
        // Kotlin hides the methods of Java's strings behind its own.
        if receiver.is_stub("String") {
            return;
        }
        if ask.space == CALLEE {
            self.add(ev.find_member(receiver, Ask { space: Space::VALUE, ..ask }));
        }
        let field = ev.find_member(receiver, Ask { space: VARIABLE, ..ask });
        let is_private = |field: Decl<'a>| field.has(Flags::PRIVATE) && field.unit.file != ask.unit.file;
        let is_visible = matches!(field, Some(Ty::Defs([first, ..])) if !is_private(first.decl));
        if !is_visible && !matches!(field, Some(Ty::Type(_))) {
            let keys = [jvm::SETTER, jvm::GETTER].into_iter().skip(usize::from(ask.space != TARGET));
            keys.for_each(|key| {
                self.add(ev.find_member(receiver, Ask { name: ask.name.child(key), space: Space::FIELD, ..ask }))
            });
        }
        self.add(field);
    }

    /// What the file sees of the name, in order: imports by name, its package, imports of everything, the library.
    fn top_level(&self) -> Vec<Ty<'a>> {
        let (ev, ask, file) = (self.ev, self.ask, self.ask.unit.root());
        let own =
            file.entries(ask.name).iter().filter(|entry| entry.reach == Reach::Inside && entry.space.meets(ask.space));
        let mut found: Vec<_> = own.filter_map(|entry| ev.entry_value(ask.unit, entry, ask.space)).collect();
        found.extend(ev.published(file.def().shared, ask));
        for glob in file.entries(Name::GLOB).iter().take(MAX_WILDCARDS) {
            found.extend(match ev.value(ask.unit, glob.value) {
                Ty::Namespace(package) => ev.published(package, ask),
                class => ev.find_member(class, ask),
            });
        }
        found.extend(ev.builtin(ask.unit, ask.name, ask.space));
        found
    }

    /// The extensions of this name that are in scope, the nearest first.
    fn extensions(&mut self, levels: &[(Level<'a>, bool)]) -> Vec<Candidate<'a>> {
        let (ev, ask) = (self.ev, self.ask);
        let inner = levels.iter().filter_map(|&(level, _)| match level {
            Level::Body(body) => ev.in_scope(body, ask.name, ask.space),
            Level::Receiver(receiver) => ev.find_member(receiver, ask),
            Level::Statics(_) => None,
        });
        let mut extensions = Vec::new();
        for found in ev.apart(|| inner.chain(self.top_level()).collect::<Vec<_>>()) {
            self.is_doubtful |= found == Ty::Unknown;
            for &ty in found.alternatives() {
                if let Ty::Defs(defs) = ty {
                    extensions.extend(defs.iter().filter(|bound| is_extension(bound.decl)));
                }
            }
        }
        extensions
    }

    /// Adds those of `extensions` that take `receiver`: the repo's before the library's, and the most specific first.
    fn extend(&mut self, receiver: Ty<'a>, extensions: &[Candidate<'a>]) {
        let (ev, unit) = (self.ev, self.ask.unit);
        let mut applicable = Vec::new();
        for &extension in extensions.iter().filter(|_| receiver.is_known()) {
            let Some(wanted) = ev.apart(|| receiver_type(ev, extension)) else { continue };
            // The library repeats the extensions of iterables for arrays.
            let receiver = match wanted {
                Ty::Instance(iterable, _)
                    if extension.decl.is_library() && wanted.is_stub("Iterable") && receiver.is_stub(java::ARRAY) =>
                {
                    Ty::Instance(iterable, receiver.parts())
                }
                _ => receiver,
            };
            match ev.apart(|| receiver_fit(ev, unit, wanted, receiver)) {
                Fit::NO => continue,
                fit if fit >= Fit::CONVERTED => {}
                _ if extension.decl.is_library() => continue,
                // Only the types of a library are in doubt, and importing the name shows that the file uses it.
                _ if !unit.root().entries(self.ask.name).is_empty() && self.found().is_none() => ev.deduce(),
                _ => {
                    self.is_doubtful = true;
                    continue;
                }
            }
            let env: Vec<_> = ev.matched(wanted, receiver).into_iter().chain(extension.env.iter().copied()).collect();
            let rank = (extension.decl.is_library(), ev.distance(receiver, wanted).unwrap_or(usize::MAX));
            applicable.push((rank, Candidate { env: ev.list(&env), ..extension }));
        }
        applicable.sort_by_key(|&(rank, _)| rank);
        applicable.into_iter().for_each(|(_, extension)| self.add_definition(extension));
    }

    /// What to make of a name that `receiver` is not known to have.
    fn absent(&self, receiver: Ty<'a>) -> Option<Ty<'a>> {
        let (ev, ask) = (self.ev, self.ask);
        if self.is_doubtful {
            return Some(Ty::Unknown);
        }
        let space = if ask.space == CALLEE { Space::VALUE } else { Space::FIELD };
        java::absent_member(ev, receiver, Ask { space, ..ask }).or_else(|| {
            // An extension that is imported from a library.
            self.top_level()
                .iter()
                .any(|found| matches!(found, Ty::External(..)))
                .then(|| Ty::External(ask.name, ev.list(&[receiver])))
        })
    }
}

fn is_static(found: Ty<'_>) -> bool {
    match found {
        Ty::Defs(defs) => defs.iter().all(|bound| bound.decl.has(Flags::STATIC)),
        _ => true,
    }
}

/// How well a receiver suits an extension. `List<A>` is no receiver for an extension of `List<B>`.
fn receiver_fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, wanted: Ty<'a>, receiver: Ty<'a>) -> Fit {
    let fit = |wanted, given| unit.rules.fit(ev, unit, wanted, given);
    let given = wanted.class().and_then(|class| ev.seen_as(receiver, class)).unwrap_or_default();
    let mut pairs = wanted.parts().iter().zip(given);
    match wanted {
        Ty::Var(param) if param.kind() == Kind::TypeParam && ev.written_bases(param).is_empty() => Fit::CONVERTED,
        _ if pairs.any(|(&wanted, &given)| fit(wanted, given) == Fit::NO) => Fit::NO,
        _ => fit(wanted, receiver),
    }
}
