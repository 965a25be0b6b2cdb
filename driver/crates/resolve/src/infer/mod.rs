//! The evaluator's state, and the value of each kind of expression.
//!
//! Values are worked out on demand, from a site backwards. For `load(id).save()`, the member needs the call's result,
//! which needs the overload that the arguments choose (`overloads`), its type arguments (`generics`), and its written
//! or returned type (`calls`). `memo` remembers each answer, and says how cycles and bounds are treated.

pub(crate) mod calls;
pub(crate) mod generics;
pub(crate) mod memo;
pub(crate) mod overloads;

use crate::incremental::tables::Purpose;
use crate::lookup::lineage::LineageKey;
use crate::lookup::scopes::ScopeQuestion;
use crate::trace::term::Frame;
use crate::{
    Args, Ask, Call, Candidate, Decl, FileId, Files, Framework, Located, Origin, Path, Resolver, Source, Stubs, Term,
    Ty, Unit,
};
use bumpalo::Bump;
use graphify_facts::{Expr, ExprId, Facts, Flags, Handover, Kind, Name, Space};
use memo::{Memo, Progress};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};

/// How many parts a type may have. Without a bound, `x = (x, x)` doubles the work with each line.
const MAX_TYPE_PARTS: u32 = 200;
/// A value with more alternatives than this says too little to be worth following.
const MAX_ALTERNATIVES: usize = 24;

/// An expression's unit and id, and the address of its frame.
type TermKey = (u64, usize);
pub(crate) type Tys<'a> = SmallVec<[Ty<'a>; 4]>;

/// Works out what expressions mean, for the sake of one file's edges.
pub struct Evaluator<'a> {
    pub files: Files<'a>,
    pub(crate) resolver: &'a Resolver<'a>,
    pub(crate) purpose: Purpose,
    pub(crate) arena: &'a Bump,
    own: FileId,
    units: RefCell<FxHashMap<FileId, Option<&'a Unit<'a>>>>,
    libraries: RefCell<Vec<(&'static str, &'a Unit<'a>)>>,
    in_order: RefCell<Vec<&'a Unit<'a>>>,
    frameworks: OnceCell<&'a [&'static dyn Framework]>,
    /// The call whose function's body is being read, if any.
    pub(crate) frame: Cell<Option<&'a Frame<'a>>>,
    exprs: Memo<TermKey, Option<Ty<'a>>>,
    pub(crate) sources: Memo<TermKey, &'a [Source<'a>]>,
    pub(crate) paths: Memo<TermKey, &'a [Path<'a>]>,
    pub(crate) texts: Memo<TermKey, &'a [&'a str]>,
    properties: Memo<Decl<'a>, bool>,
    held: Memo<Decl<'a>, Ty<'a>>,
    pub(crate) calls: Memo<Decl<'a>, &'a [(Call<'a>, Candidate<'a>)]>,
    pub(crate) passed: Memo<(Decl<'a>, usize), &'a [Term<'a>]>,
    pub(crate) stored: Memo<(Decl<'a>, Handover), &'a [Term<'a>]>,
    pub(crate) scopes: Memo<ScopeQuestion<'a>, Option<Ty<'a>>>,
    pub(crate) lineages: Memo<LineageKey<'a>, &'a [Ty<'a>]>,
    progress: Progress,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(
        resolver: &'a Resolver<'a>,
        purpose: Purpose,
        files: Files<'a>,
        arena: &'a Bump,
        own: FileId,
    ) -> Self {
        Self {
            files,
            resolver,
            purpose,
            arena,
            own,
            units: RefCell::default(),
            libraries: RefCell::default(),
            in_order: RefCell::default(),
            frameworks: OnceCell::new(),
            frame: Cell::new(None),
            sources: Memo::default(),
            paths: Memo::default(),
            texts: Memo::default(),
            properties: Memo::default(),
            held: Memo::default(),
            calls: Memo::default(),
            passed: Memo::default(),
            stored: Memo::default(),
            exprs: Memo::default(),
            scopes: Memo::default(),
            lineages: Memo::default(),
            progress: Progress::default(),
        }
    }

    pub fn unit(&self, file: FileId) -> Option<&'a Unit<'a>> {
        *self.units.borrow_mut().entry(file).or_insert_with(|| Some(self.add_unit(Some(file), self.files.facts(file)?)))
    }

    /// The file being resolved.
    pub(crate) fn own_unit(&self) -> Option<&'a Unit<'a>> {
        self.unit(self.own)
    }

    /// The library stubs of `unit`'s language.
    pub fn library(&self, unit: &Unit<'a>) -> Option<&'a Unit<'a>> {
        self.stubs(unit.rules.library()?)
    }

    /// The unit of any library stubs, for a language that runs on another's library.
    pub fn stubs(&self, stubs: Stubs) -> Option<&'a Unit<'a>> {
        let mut libraries = self.libraries.borrow_mut();
        if let Some(&(_, library)) = libraries.iter().find(|(name, _)| *name == stubs.name) {
            return Some(library);
        }
        let library = self.add_unit(None, self.files.held.alloc(self.files.workspace.stubs(stubs)));
        libraries.push((stubs.name, library));
        Some(library)
    }

    fn add_unit(&self, file: Option<FileId>, facts: &'a Facts) -> &'a Unit<'a> {
        let path = file.map_or("", |file| self.files.path(file));
        let mut in_order = self.in_order.borrow_mut();
        let unit = self.arena.alloc(Unit {
            origin: file.map_or(Origin::Stub, |file| self.files.origin(file)),
            file,
            path,
            rules: (self.resolver.rules)(facts.language),
            facts,
            index: in_order.len() as u32,
            path_name: Name::of(path),
            reads: file
                .is_some_and(|file| file != self.own || self.purpose == Purpose::Table)
                .then_some(self.files.reads),
        });
        in_order.push(unit);
        self.files.shelve(unit);
        unit
    }

    /// Every unit that has been read so far.
    pub(crate) fn units_in_order(&self) -> Vec<&'a Unit<'a>> {
        self.in_order.borrow().clone()
    }

    /// The frameworks that the repo uses in the language of the file being resolved.
    pub(crate) fn frameworks(&self) -> &'a [&'static dyn Framework] {
        self.frameworks.get_or_init(|| {
            let family = self.own_unit().map_or(Name::NONE, Unit::family);
            let is_used = |package: &&str| self.files.exists(family.used_packages().path(Name::parts(package)));
            let applies = |it: &&dyn Framework| {
                Name::of(it.family()) == family && (it.packages().is_empty() || it.packages().iter().any(is_used))
            };
            self.list(&self.resolver.frameworks.iter().copied().filter(applies).collect::<Vec<_>>())
        })
    }

    pub(crate) fn key(term: Term<'a>) -> TermKey {
        (
            u64::from(term.unit.index) << 32 | u64::from(term.expr.0),
            term.frame.map_or(0, |it| std::ptr::from_ref(it).addr()),
        )
    }

    pub fn list<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// The values of several expressions.
    pub fn values(&self, unit: &'a Unit<'a>, exprs: &[ExprId]) -> &'a [Ty<'a>] {
        self.arena.alloc_slice_fill_iter(exprs.iter().map(|&expr| self.value(unit, expr)))
    }

    /// The value of an expression.
    pub fn value(&self, unit: &'a Unit<'a>, expr: ExprId) -> Ty<'a> {
        match (self.find(unit, expr), unit.expr(expr)) {
            (Some(found), _) => self.read(found),
            (None, Expr::Name { name, .. } | Expr::Builtin(name)) => Ty::External(name, &[]),
            (None, _) => Ty::Unknown,
        }
    }

    /// What an expression names, with variables left unread. `None` says that a name or member does not exist.
    pub fn find(&self, unit: &'a Unit<'a>, id: ExprId) -> Option<Ty<'a>> {
        match unit.expr(id) {
            Expr::Unknown => Some(Ty::Unknown),
            Expr::Nothing => Some(Ty::Nothing),
            Expr::Def(def) => Some(self.meaning(unit.decl(def))),
            _ => {
                let id = unit.facts.typed(id);
                // What does not depend on the call being read is worked out once for all calls.
                let frame =
                    self.frame.get().filter(|it| it.function.decl.unit.index == unit.index && unit.facts.has_param(id));
                let evaluate = || self.evaluate(unit, id).map(|ty| self.bounded(self.without_unbound(unit, ty)));
                let work = || self.in_frame(frame, evaluate);
                self.memoised(&self.exprs, Self::key(Term { unit, expr: id, frame }), Some(Ty::Unknown), work)
            }
        }
    }

    fn evaluate(&self, unit: &'a Unit<'a>, id: ExprId) -> Option<Ty<'a>> {
        let value = |expr| self.value(unit, expr);
        let deduced = |ty| {
            self.deduce();
            ty
        };
        Some(match unit.expr(id) {
            Expr::Unknown | Expr::Nothing | Expr::Def(_) => return self.find(unit, id),
            Expr::Name { scope, name, space } => return self.look_up(unit.decl(scope), name, space),
            Expr::Member { of, name, space } => return self.member(value(of), Ask { unit, name, space }),
            Expr::Import { from, name } => return self.member(value(from), Ask { unit, name, space: Space::ALL }),
            Expr::Builtin(name) => return self.builtin(unit, name, Space::ALL),
            Expr::Module(index) => self.module(unit, unit.facts.specifiers.get(index as usize)?),
            Expr::Namespace(name) => Ty::Namespace(name),
            Expr::Str(text) => Ty::Literal(text),
            Expr::Concat(_) | Expr::Record(_) | Expr::Sourced { .. } => Ty::Unknown,
            Expr::This(def) => self.this(unit.decl(def)),
            Expr::Super(def) => Ty::Super(unit.decl(def)),
            Expr::Param { def, index } => deduced(self.param_value(unit.decl(def), index as usize)),
            Expr::Context(def) => value(unit.decl(def).def().context),
            Expr::Expected { call, index } => {
                let (callee, args) = Args::of(unit, call)?;
                deduced(self.expected(value(callee), args, index as usize))
            }
            Expr::Call { .. } => {
                let call = Call::of(Term { unit, expr: id, frame: self.frame.get() })?;
                deduced(self.written_call(value(call.callee.expr), call))
            }
            Expr::Instance { of, args } => self.written_instance(value(of), unit, unit.args(args)),
            Expr::TypeOf(of) => self.each(value(of), |ty| self.type_of(ty)),
            Expr::Tuple(items) => Ty::Tuple(self.values(unit, unit.items(items))),
            Expr::Union(items) => self.union(unit.items(items).iter().map(|&item| value(item))),
            Expr::Intersection(items) => Ty::Intersection(self.values(unit, unit.items(items))),
            Expr::Item { of, index } => deduced(self.each(value(of), |ty| match ty {
                Ty::Tuple(items) => items.get(index as usize).copied().unwrap_or(Ty::Unknown),
                _ => unit.rules.item(self, unit, ty, index as usize),
            })),
            Expr::Element(of) => deduced(self.element(unit, value(of))),
            Expr::Narrow { value: tested, to } => match (value(tested), value(to)) {
                (tested, to) if tested == to => tested,
                (tested, to) => deduced(self.narrow(tested, to)),
            },
            Expr::Exclude { value: tested, without } => self.exclude(value(tested), value(without)),
            Expr::Assigned { written, value: given } => self.assigned(value(written), self.apart(|| value(given))),
            Expr::Or(first, second) => Some(value(first)).filter(|ty| ty.is_known()).unwrap_or_else(|| {
                // A parameter's default is only one of the things that it can hold.
                if is_parameter(unit, first) {
                    self.leave_open();
                }
                value(second)
            }),
            Expr::Op { op, operands } => unit.rules.operate(self, unit, op, unit.items(operands)),
        })
    }

    /// An element of `[]` is unknown, where the stubs can only say that it is a `T`.
    fn without_unbound(&self, unit: &'a Unit<'a>, ty: Ty<'a>) -> Ty<'a> {
        let is_unbound = |ty: &Ty<'a>| matches!(ty, Ty::Var(it) if it.kind() == Kind::TypeParam && it.is_stub());
        if !ty.alternatives().iter().any(is_unbound) || unit.file.is_none() || !unit.rules.style().dynamic {
            return ty;
        }
        self.each(ty, |ty| if is_unbound(&ty) { Ty::Unknown } else { ty })
    }

    /// Drops the detail of a type that has grown too large.
    pub(crate) fn bounded(&self, ty: Ty<'a>) -> Ty<'a> {
        // A glob imports any number of modules.
        if ty.fits(&mut { MAX_TYPE_PARTS }) || ty.alternatives().iter().all(|ty| matches!(ty, Ty::Module(_))) {
            return ty;
        }
        self.leave_open();
        if let Ty::Instance(decl, _) = ty { Ty::Instance(decl, &[]) } else { Ty::Unknown }
    }

    /// What `specifier` names when it is written in `unit`.
    pub fn module(&self, unit: &'a Unit<'a>, specifier: &str) -> Ty<'a> {
        let name = || Name::of(specifier);
        let module = |file| self.unit(file).map_or(Ty::Unknown, |unit| Ty::Module(unit.root()));
        match unit.file.map_or(Located::Library, |_| self.resolver.locate(self.files, unit, specifier)) {
            Located::File(file) => module(file),
            Located::Files(files) => {
                self.deduce();
                Ty::Union(self.arena.alloc_slice_fill_iter(files.into_iter().map(module)))
            }
            Located::Namespace(name) => Ty::Namespace(name),
            Located::Library => Ty::Library(name()),
            Located::External => Ty::External(name(), &[]),
            Located::Missing => Ty::Unknown,
        }
    }

    /// What a definition's name stands for.
    pub fn meaning(&self, decl: Decl<'a>) -> Ty<'a> {
        match decl.kind() {
            Kind::File | Kind::Module => Ty::Module(decl),
            Kind::Namespace => Ty::Namespace(decl.def().shared),
            Kind::TypeParam => self.type_of(Ty::Var(decl)),
            Kind::Extension => self.type_of(self.this(decl)),
            kind if kind.is_type() || kind == Kind::Alias => self.type_of(Ty::Instance(decl, &[])),
            _ => Ty::Defs(self.list(&[Candidate::plain(decl)])),
        }
    }

    /// The receiver inside a type or an extension.
    pub fn this(&self, decl: Decl<'a>) -> Ty<'a> {
        if decl.kind() == Kind::Extension {
            return self.value(decl.unit, decl.def().ty);
        }
        let first_part =
            decl.has(Flags::OPEN).then(|| self.instance(self.value(decl.unit, decl.def().ty), &[]).class());
        Ty::Var(first_part.flatten().unwrap_or(decl))
    }

    pub fn type_of(&self, value: Ty<'a>) -> Ty<'a> {
        if value == Ty::Unknown { value } else { Ty::Type(self.arena.alloc(value)) }
    }

    /// Whether a definition's name stands for the value that it holds or gives.
    pub(crate) fn holds_value(&self, decl: Decl<'a>) -> bool {
        match decl.def().decorators.is_empty() {
            true => decl.kind().holds_value(),
            false => {
                self.memoised(&self.properties, decl, decl.kind().holds_value(), || decl.unit.rules.is_read(self, decl))
            }
        }
    }

    /// A member that names `decl` and is read as `value`, as `$post->author` is for the relation `author()`.
    pub fn read_as(&self, decl: Decl<'a>, value: Ty<'a>) -> Ty<'a> {
        self.deduce();
        Ty::Defs(self.list(&[Candidate { decl, env: self.list(&[(decl, value)]), through_type: false }]))
    }

    /// Replaces the variables that a look-up found by what they hold.
    pub fn read(&self, found: Ty<'a>) -> Ty<'a> {
        match found {
            Ty::Defs(&[Candidate { decl, env: &[(named, value)], .. }]) if named == decl => value,
            Ty::Defs(defs) if defs.iter().any(|bound| self.holds_value(bound.decl)) => {
                let held = |bound: &'a Candidate<'a>| match self.holds_value(bound.decl) {
                    true => self.result(*bound),
                    false => Ty::Defs(std::slice::from_ref(bound)),
                };
                self.deeper(|| self.union(defs.iter().map(held))).unwrap_or(Ty::Unknown)
            }
            Ty::Union(parts) if parts.iter().any(|part| matches!(part, Ty::Defs(_))) => {
                self.each(found, |part| self.read(part))
            }
            _ => found,
        }
    }

    /// Any one of `alternatives`. The unknown ones are left out, which leaves the value open.
    pub fn union(&self, alternatives: impl IntoIterator<Item = Ty<'a>>) -> Ty<'a> {
        let (mut known, mut otherwise) = (Tys::new(), Ty::Nothing);
        for alternative in alternatives {
            for &ty in alternative.alternatives() {
                if ty == Ty::Unknown {
                    otherwise = Ty::Unknown;
                } else if ty != Ty::Nothing && !known.contains(&ty) {
                    known.push(ty);
                }
            }
            if known.len() > MAX_ALTERNATIVES {
                self.leave_open();
                return Ty::Unknown;
            }
        }
        if otherwise == Ty::Unknown && !known.is_empty() {
            self.deduce();
            self.leave_open();
        }
        match known[..] {
            [] => otherwise,
            [only] => only,
            _ => Ty::Union(self.list(&known)),
        }
    }

    /// Any one of the first of `alternatives`, however many there are. For a value that is open anyway.
    pub fn capped(&self, alternatives: impl Iterator<Item = Ty<'a>>) -> Ty<'a> {
        let mut kept = Tys::new();
        for alternative in alternatives {
            for &ty in alternative.alternatives() {
                if ty.is_known() && kept.len() < MAX_ALTERNATIVES / 2 && !kept.contains(&ty) {
                    kept.push(ty);
                }
            }
            if kept.len() == MAX_ALTERNATIVES / 2 {
                break;
            }
        }
        self.union(kept)
    }

    /// Applies `step` to each alternative of `ty` that is known.
    pub fn each(&self, ty: Ty<'a>, mut step: impl FnMut(Ty<'a>) -> Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Unknown | Ty::Nothing => Ty::Unknown,
            Ty::Union(alternatives) => self.union(alternatives.iter().map(|&alternative| step(alternative))),
            _ => step(ty),
        }
    }

    /// What iterating over `of` gives, by the rules of `unit`.
    pub fn element(&self, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        self.each(of, |ty| match ty {
            Ty::Tuple(items) => self.union(items.iter().copied()),
            _ => (self.frameworks().iter().find_map(|framework| framework.element(self, ty)))
                .unwrap_or_else(|| unit.rules.element(self, unit, ty)),
        })
    }

    fn narrow(&self, value: Ty<'a>, to: Ty<'a>) -> Ty<'a> {
        self.each(to, |to| {
            let passing = self.union(value.alternatives().iter().copied().filter(|&ty| self.is_a(ty, to)));
            if passing.is_known() { passing } else { to }
        })
    }

    fn assigned(&self, written: Ty<'a>, given: Ty<'a>) -> Ty<'a> {
        // The written form of a type wins over the given one, since it has the type arguments.
        let narrowed = self.each(given, |given| {
            let mut fitting = written.alternatives().iter().filter_map(|&ty| Some((self.distance(given, ty)?, ty)));
            let same = fitting.clone().filter(|&(distance, _)| distance == 0).map(|(_, ty)| ty);
            match self.union(same) {
                Ty::Nothing if fitting.next().is_some() || !written.is_known() => given,
                same => same,
            }
        });
        if !narrowed.is_known() || narrowed == written {
            return written;
        }
        self.deduce();
        narrowed
    }

    fn exclude(&self, value: Ty<'a>, without: Ty<'a>) -> Ty<'a> {
        let Ty::Union(alternatives) = value else { return value };
        let remains = |&ty: &Ty<'a>| !without.alternatives().iter().any(|&excluded| self.is_a(ty, excluded));
        Some(self.union(alternatives.iter().copied().filter(remains))).filter(|ty| ty.is_known()).unwrap_or(value)
    }
}

/// Whether `value` is a parameter without a written type, or what the language makes of one.
fn is_parameter(unit: &Unit<'_>, value: ExprId) -> bool {
    match unit.expr(value) {
        Expr::Op { operands, .. } => {
            matches!(unit.items(operands), &[only] if only < value && is_parameter(unit, only))
        }
        expr => matches!(expr, Expr::Param { .. }),
    }
}
