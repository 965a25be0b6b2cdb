//! Taking a member of a value or a type.

use crate::infer::Tys;
use crate::lookup::scopes::{Found, defined, is_outside, own_entries, prefer};
use crate::{Candidate, Decl, Env, Evaluator, Ty, Unit};
use graphify_facts::{Entry, Flags, Kind, Name, Reach, Space};
use smallvec::SmallVec;

/// A request for a member.
#[derive(Clone, Copy)]
pub struct Ask<'a> {
    /// The file that asks. Its language's rules apply.
    pub unit: &'a Unit<'a>,
    pub name: Name,
    pub space: Space,
}

/// The value or type whose member is wanted.
#[derive(Clone, Copy)]
struct Receiver<'a> {
    value: Ty<'a>,
    through_type: bool,
}

impl<'a> Evaluator<'a> {
    /// A member of `of`, by the asker's rules. `None` says that it has no such member.
    pub fn member(&self, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::Unknown | Ty::Nothing => Some(Ty::Unknown),
            Ty::Opaque => Some(of),
            Ty::Union(alternatives) => {
                self.deduce();
                let found: Tys<'a> = alternatives.iter().filter_map(|&ty| self.member(ty, ask)).collect();
                // An alternative that lacks the member may stand for a subtype that has it.
                if found.len() < alternatives.len() {
                    self.leave_open();
                }
                (!found.is_empty()).then(|| self.union(found))
            }
            _ => {
                let member = || {
                    let found = ask.unit.rules.member(self, of, ask);
                    let added = || self.frameworks().iter().find_map(|framework| framework.member(self, of, ask));
                    if is_outside(found) { added().or(found).or_else(|| self.attached(of, ask)) } else { found }
                };
                self.deeper(member).unwrap_or(Some(Ty::Unknown))
            }
        }
    }

    /// A member that the repo or the stubs define for `of`, or for one of its bases.
    pub fn find_member(&self, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let receiver = match of {
            Ty::Module(module) => return self.exported(module, ask.name, ask.space),
            Ty::Namespace(namespace) => return self.in_namespace(namespace, ask),
            Ty::Library(_) => return self.builtin(ask.unit, ask.name, ask.space),
            Ty::Type(&Ty::Instance(alias, [])) if alias.kind() == Kind::Alias => {
                let meant = self.each(self.instance(of, &[]), |ty| self.type_of(ty));
                return if meant == of { None } else { self.member(meant, ask) };
            }
            Ty::Type(&value) => Receiver { value, through_type: true },
            Ty::Super(decl) => Receiver { value: self.this(decl), through_type: false },
            value => Receiver { value, through_type: false },
        };
        let lineage = self.lineage(if receiver.through_type { receiver.value } else { of });
        let mut found = lineage.iter().filter_map(|&owner| self.declared_member(owner, receiver, ask));
        match found.next()? {
            nearest @ Ty::Defs([first, ..]) if inherits_overloads(first.decl) => {
                self.combine(std::iter::once(nearest).chain(found.filter(|ty| matches!(ty, Ty::Defs(_)))))
            }
            nearest => Some(nearest),
        }
    }

    /// What to make of a member that [`Evaluator::find_member`] did not find.
    pub fn absent_member(&self, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let value = match of {
            Ty::Module(_) => return None,
            // Libraries can add to a namespace that the repo shares.
            Ty::Library(_) | Ty::Namespace(_) => return Some(Ty::Library(ask.name)),
            Ty::Defs(_) | Ty::Tuple(_) => return Some(Ty::External(ask.name, self.list(&[of]))),
            Ty::Type(&value) => value,
            value => value,
        };
        let lineage = self.lineage(value);
        let outside = lineage.iter().find(|ty| ty.class().is_none_or(Decl::is_library));
        match outside {
            Some(Ty::Unknown) => Some(Ty::Unknown),
            Some(outside) => Some(Ty::External(ask.name, outside.parts())),
            None if value.class().is_some() => None,
            None if matches!(value, Ty::Super(_)) => Some(Ty::External(ask.name, &[])),
            None => Some(Ty::Unknown),
        }
    }

    /// A member that `owner` itself or an extension of it declares, for a receiver of that very type.
    pub fn own_member(&self, owner: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        self.declared_member(owner, Receiver { value: owner, through_type: false }, ask)
    }

    fn declared_member(&self, owner: Ty<'a>, receiver: Receiver<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let mut entries = match owner {
            Ty::Instance(decl, _) => own_entries(decl, ask.name, ask.space, Reach::outside),
            _ => Found::new(),
        };
        entries.extend(self.extension_entries(owner, ask));
        if entries.is_empty() {
            let generated = owner.class().and_then(|class| class.unit.rules.generated_member(self, class, ask));
            return generated.or_else(|| self.associated_type(owner, receiver, ask));
        }
        prefer(&mut entries, |(_, entry)| entry.is_static == receiver.through_type);
        prefer(&mut entries, |(_, entry)| entry.declared);
        if !ask.unit.rules.style().overloads {
            // A type's own method hides one that it has for the sake of an interface.
            let serves_base = |scope: Decl<'a>| scope.kind() == Kind::Extension && !scope.def().bases.is_empty();
            prefer(&mut entries, |(unit, entry)| !serves_base(unit.decl(entry.scope)));
        }
        self.combine(entries.iter().filter_map(|&(unit, entry)| self.bind(unit, entry, owner, receiver, ask.space)))
    }

    /// The entries that extensions, and the other parts of an open type, add to `owner`.
    pub(crate) fn extension_entries(&self, owner: Ty<'a>, ask: Ask<'a>) -> Found<'a> {
        let name = match owner {
            Ty::Instance(decl, _) if decl.has(Flags::OPEN) || ask.unit.rules.style().extensions => decl.name(),
            Ty::External(name, _) if ask.unit.rules.style().extensions => name,
            _ => Name::NONE,
        };
        if name == Name::NONE {
            return Found::new();
        }
        let namespace = ask.unit.family().extensions_of(name);
        let mut entries = Found::new();
        if let Some(library) = self.library(ask.unit).filter(|_| owner.class().is_some_and(Decl::is_library)) {
            let stubs = library.shared(namespace, ask.name).iter().filter(|entry| entry.space.meets(ask.space));
            entries.extend(stubs.map(|entry| (library, entry)));
        }
        entries.extend(self.shared_entries(namespace, ask));
        entries.retain(|&mut (unit, entry)| {
            let scope = unit.decl(entry.scope);
            let extends = |extended: &Ty<'a>| match (*extended, owner) {
                (Ty::External(a, _), Ty::External(b, _)) => a == b,
                _ => extended.class().is_some() && extended.class() == owner.class(),
            };
            Some(scope) != owner.class() && self.apart(|| self.this(scope)).alternatives().iter().any(extends)
        });
        entries
    }

    /// The members of this name in extensions of every type. Whether `of` meets their bounds is left to the caller.
    pub fn blanket_members(&self, of: Ty<'a>, ask: Ask<'a>) -> Vec<(Decl<'a>, Ty<'a>)> {
        let receiver = match of {
            Ty::Type(&value) => Receiver { value, through_type: true },
            value => Receiver { value, through_type: false },
        };
        let entries = self.shared_entries(ask.unit.family().extensions_of(Name::ANY), ask);
        let bind = |(unit, entry): (&'a Unit<'a>, &'a Entry)| {
            Some((unit.decl(entry.scope), self.bind(unit, entry, receiver.value, receiver, ask.space)?))
        };
        entries.into_iter().filter_map(bind).collect()
    }

    /// What the type parameters of `scope` stand for, when it declares members of `owner`.
    pub fn env_of(&self, scope: Decl<'a>, owner: Ty<'a>) -> SmallVec<[(Decl<'a>, Ty<'a>); 4]> {
        match scope.kind() {
            Kind::Extension => self.apart(|| self.matched(self.this(scope), owner)),
            _ => self.arguments(scope, owner.parts()),
        }
    }

    fn bind(
        &self,
        unit: &'a Unit<'a>,
        entry: &Entry,
        owner: Ty<'a>,
        receiver: Receiver<'a>,
        space: Space,
    ) -> Option<Ty<'a>> {
        let mut env = self.env_of(unit.decl(entry.scope), owner);
        env.extend(owner.class().map(|class| (class, receiver.value)));
        let env: Env<'a> = self.list(&env);
        match defined(unit, entry) {
            Some(decl) if decl.kind().is_callable() || decl.kind().holds_value() => {
                Some(Ty::Defs(self.list(&[Candidate { decl, env, through_type: receiver.through_type }])))
            }
            Some(decl) if decl.kind() == Kind::Alias && decl.def().generics.is_empty() => {
                Some(self.type_of(self.substitute(self.instance(self.meaning(decl), &[]), env)))
            }
            _ => Some(self.substitute(self.entry_value(unit, entry, space)?, env)),
        }
    }

    /// An associated type is a type parameter of its trait that is asked for by name.
    fn associated_type(&self, owner: Ty<'a>, receiver: Receiver<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let Ty::Instance(decl, args) = owner else { return None };
        if !receiver.through_type || !ask.space.meets(Space::TYPE) || decl.kind() != Kind::Trait {
            return None;
        }
        let index = self.type_params(decl).iter().position(|param| param.is_some_and(|p| p.name() == ask.name))?;
        let given = args.get(index).copied().filter(|&ty| ty != Ty::Unknown);
        Some(self.type_of(given.unwrap_or_else(|| Ty::Assoc(self.arena.alloc(receiver.value), ask.name))))
    }
}

/// Whether the namesakes of a member in further bases are its overloads.
fn inherits_overloads(decl: Decl<'_>) -> bool {
    decl.unit.rules.style().overloads && decl.kind() == Kind::Method
}
