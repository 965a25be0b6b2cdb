//! A type's bases, in the order in which members are looked for.

use crate::infer::Tys;
use crate::{Ask, BaseOrder, Decl, Evaluator, Ty, Unit};
use graphify_facts::{Name, Space};

/// How many bases of one type are searched.
const MAX_LINEAGE: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LineageKey<'a> {
    /// A type or a type parameter.
    Of(Decl<'a>),
    /// A type outside the repo, to which extensions may have added bases.
    External(Name),
}

impl<'a> Evaluator<'a> {
    /// The types that `value` is a value of: its own, then its bases, each with its type arguments.
    ///
    /// Each is an instance, an external type, or unknown for a base that could not be found.
    pub fn lineage(&self, value: Ty<'a>) -> Tys<'a> {
        let inner = |ty| self.deeper(|| self.lineage(ty)).unwrap_or_default();
        match value {
            Ty::Instance(decl, args) => {
                let env = self.arguments(decl, args);
                let bases = self.inherited(decl).iter().map(|&base| self.apart(|| self.substitute(base, &env)));
                std::iter::once(value).chain(bases).collect()
            }
            Ty::Var(decl) if decl.kind().is_type() => self.lineage(self.own_instance(decl)),
            Ty::Var(decl) => self.inherited(decl).into(),
            Ty::Super(decl) => self.this(decl).class().map_or_else(Tys::new, |class| self.inherited(class).into()),
            Ty::External(name, _) if name != Name::NONE => {
                let key = LineageKey::External(name);
                let added = self.memoised(&self.lineages, key, &[], || {
                    let bases = self.own_unit().map(|unit| self.added_bases(unit, Ty::External(name, &[])));
                    self.ordered(&bases.unwrap_or_default(), BaseOrder::Linearised)
                });
                std::iter::once(value).chain(added.iter().copied()).collect()
            }
            Ty::External(..) => Tys::from_slice(&[value]),
            Ty::Assoc(&of, name) => {
                let params = inner(of).into_iter().filter_map(Ty::class).flat_map(|decl| self.type_params(decl));
                params.flatten().find(|param| param.name() == name).map(|p| inner(Ty::Var(p))).unwrap_or_default()
            }
            Ty::Intersection(parts) => parts.iter().flat_map(|&part| inner(part)).collect(),
            _ => Tys::new(),
        }
    }

    /// The bases that a definition names itself, or a type parameter's bounds.
    pub fn written_bases(&self, decl: Decl<'a>) -> &'a [Ty<'a>] {
        self.apart(|| self.values(decl.unit, decl.unit.items(decl.def().bases)))
    }

    /// The direct bases of a type, with those that extensions add.
    pub fn bases(&self, decl: Decl<'a>) -> Tys<'a> {
        let mut bases = Tys::from_slice(self.written_bases(decl));
        if decl.kind().is_type() {
            bases.extend(self.added_bases(decl.unit, self.own_instance(decl)));
        }
        bases
    }

    fn added_bases(&self, unit: &'a Unit<'a>, owner: Ty<'a>) -> Tys<'a> {
        let mut bases = Tys::new();
        for (unit, entry) in self.extension_entries(owner, Ask { unit, name: Name::BASES, space: Space::ALL }) {
            let extension = unit.decl(entry.scope);
            let env = self.env_of(extension, owner);
            bases.extend(self.written_bases(extension).iter().map(|&base| self.substitute(base, &env)));
        }
        bases
    }

    /// All bases of a definition, in terms of its own type parameters.
    fn inherited(&self, decl: Decl<'a>) -> &'a [Ty<'a>] {
        let work = || self.apart(|| self.ordered(&self.bases(decl), decl.unit.rules.style().base_order));
        self.memoised(&self.lineages, LineageKey::Of(decl), &[], work)
    }

    fn ordered(&self, direct: &[Ty<'a>], order: BaseOrder) -> &'a [Ty<'a>] {
        let direct = direct.iter().flat_map(Ty::alternatives).take(MAX_LINEAGE);
        let lineages =
            direct.map(|&base| if base == Ty::Unknown { Tys::from_slice(&[base]) } else { self.lineage(base) });
        let mut all: Vec<(usize, Ty<'a>)> = Vec::new();
        for (depth, ty) in lineages.flat_map(|lineage| lineage.into_iter().enumerate()) {
            let earlier = all.iter().position(|&(_, seen)| same_type(seen, ty));
            match (earlier, order) {
                (Some(at), BaseOrder::Linearised) => all[at..].rotate_left(1),
                (Some(at), BaseOrder::BreadthFirst) => all[at].0 = all[at].0.min(depth),
                (None, _) if all.len() < MAX_LINEAGE => all.push((depth, self.bounded(ty))),
                (None, _) => {}
            }
        }
        if order == BaseOrder::BreadthFirst {
            all.sort_by_key(|&(depth, _)| depth);
        }
        self.arena.alloc_slice_fill_iter(all.into_iter().map(|(_, ty)| ty))
    }

    /// Whether `value` is of the type that `ty` is a value of, whatever their type arguments.
    pub fn is_a(&self, value: Ty<'a>, ty: Ty<'a>) -> bool {
        self.distance(value, ty).is_some()
    }

    /// How far along the lineage of `value` the type of `ty` stands.
    pub fn distance(&self, value: Ty<'a>, ty: Ty<'a>) -> Option<usize> {
        self.lineage(value).iter().position(|&base| base != Ty::Unknown && same_type(base, ty))
    }

    /// The type arguments of `value` when it is seen as a `base`.
    pub fn seen_as(&self, value: Ty<'a>, base: Decl<'a>) -> Option<&'a [Ty<'a>]> {
        match value {
            Ty::Instance(decl, args) if decl == base => Some(args),
            _ => self.lineage(value).into_iter().find(|ty| ty.class() == Some(base)).map(Ty::parts),
        }
    }

    /// One type argument of `value` when it is seen as the library type `name`, such as the `T` of a `Future<T>`.
    pub fn library_argument(&self, unit: &'a Unit<'a>, value: Ty<'a>, name: Name, index: usize) -> Option<Ty<'a>> {
        let args = self.seen_as(value, self.builtin_type(unit, name)?)?;
        self.deduce();
        Some(args.get(index).copied().unwrap_or(Ty::Unknown))
    }
}

fn same_type<'a>(a: Ty<'a>, b: Ty<'a>) -> bool {
    match (a, b) {
        (Ty::External(a, _), Ty::External(b, _)) => a == b,
        _ => a.class().map_or(a == b, |class| Some(class) == b.class()),
    }
}
