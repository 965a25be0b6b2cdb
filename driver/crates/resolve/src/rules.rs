//! What a language tells the evaluator.

use crate::{
    Args, Ask, Candidate, Chosen, Decl, Edges, Evaluator, Files, Fit, InstalledRules, Located, Mismatch, Stubs, Ty,
    Unit,
};
use graphify_facts::{Arg, ExprId, Name, Op, Param, Space};

/// Where the members of a type are found by their plain names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    /// Nowhere: they always follow a receiver.
    Qualified,
    /// In the type's own body, but not in its methods.
    InTypeBody,
    /// Anywhere inside the type, inherited ones too.
    Implicit,
}

/// The order in which a type's bases are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseOrder {
    /// Left to right and depth first, with a shared base after all that derive from it.
    Linearised,
    /// The shallowest first.
    BreadthFirst,
}

/// A language's choices among the shared look-up rules.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub members: Members,
    pub base_order: BaseOrder,
    /// Functions of one name form one set across bases and files, from which the arguments choose exactly one.
    /// Otherwise the nearest definition hides the rest, and several of them are alternatives.
    pub overloads: bool,
    /// A module written inside a file sees the names around it.
    pub modules_nest: bool,
    /// A value fits an interface by its shape, without declaring so.
    pub structural: bool,
    /// Members and bases can be added to a type from outside its definition.
    pub extensions: bool,
    /// Any value may turn out to have any member, so what a library hands back may be one of the repo's objects.
    pub dynamic: bool,
}

impl Style {
    pub const DEFAULT: Self = Self {
        members: Members::Qualified,
        base_order: BaseOrder::Linearised,
        overloads: false,
        modules_nest: true,
        structural: false,
        extensions: false,
        dynamic: false,
    };
}

/// One language's look-up rules. Each default is the shared rule, which an override can call in its turn.
///
/// The evaluator asks the rules of the file in which an expression stands. Rules keep no state and read only through
/// their arguments, so that every read is recorded.
pub trait Rules: NameRules + ValueRules + CallRules + InheritanceRules + Sync {
    fn style(&self) -> Style;

    fn library(&self) -> Option<Stubs> {
        None
    }

    /// How its installed packages are found, if they are read.
    fn installed(&self) -> Option<&'static dyn InstalledRules> {
        None
    }
}

/// What imports, names and members mean.
pub trait NameRules {
    /// Where `specifier` leads when it is written in the file at `from`.
    fn module(&self, _files: Files<'_>, _from: &str, _specifier: &str) -> Located {
        Located::External
    }

    /// What a name means that no scope from `scope` outwards binds.
    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        ev.builtin(scope.unit, name, space)
    }

    /// A member that a macro writes into `class`, which has no entry of that name.
    fn generated_member<'a>(&self, _ev: &Evaluator<'a>, _class: Decl<'a>, _ask: Ask<'a>) -> Option<Ty<'a>> {
        None
    }

    /// A member of `of`, which is no union. `None` says that it has no such member.
    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        ev.find_member(of, ask).or_else(|| ev.absent_member(of, ask))
    }
}

/// What loops, destructuring and operations give.
pub trait ValueRules {
    /// What iterating over `of`, which is no union, gives.
    fn element<'a>(&self, _ev: &Evaluator<'a>, _unit: &'a Unit<'a>, _of: Ty<'a>) -> Ty<'a> {
        Ty::Unknown
    }

    /// One position of a destructured value that is neither a tuple nor a union.
    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, _index: usize) -> Ty<'a> {
        self.element(ev, unit, of)
    }

    /// The value of one of the operations that the language's front end writes.
    fn operate<'a>(&self, _ev: &Evaluator<'a>, _unit: &'a Unit<'a>, _op: Op, _operands: &'a [ExprId]) -> Ty<'a> {
        Ty::Unknown
    }

    /// Whether naming a decorated definition gives its result, as with a property.
    fn is_read<'a>(&self, _ev: &Evaluator<'a>, decorated: Decl<'a>) -> bool {
        decorated.kind().holds_value()
    }

    /// What reading `variable` gives, if `held` is its written type or what it was given.
    fn read<'a>(&self, _ev: &Evaluator<'a>, _variable: Candidate<'a>, held: Ty<'a>) -> Ty<'a> {
        held
    }

    /// Whether a variable that starts with `initial` has that type for good, whatever is stored in it later.
    fn keeps_type(&self, _initial: Ty<'_>) -> bool {
        false
    }

    /// What `collection`, which is no union, is once `element` has been put into it.
    fn filled<'a>(&self, ev: &Evaluator<'a>, _unit: &'a Unit<'a>, collection: Ty<'a>, element: Ty<'a>) -> Ty<'a> {
        ev.filled(collection, element)
    }

    /// Whether an external value is of a type in the language's own library, all of whose members are the library's.
    fn is_plain_data(&self, _value: Ty<'_>) -> bool {
        false
    }
}

/// Which function a call runs, and what it gives.
pub trait CallRules {
    /// Which of several functions a call means.
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        ev.best_overloads(candidates, args)
    }

    /// How well a value suits a parameter's type.
    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        ev.fit(unit, param, arg)
    }

    /// How a call's arguments fail to suit a function's parameters, in number or labels.
    fn mismatch(&self, params: &[Param], args: &[Arg]) -> Option<Mismatch> {
        Mismatch::of(params, args)
    }

    /// Whether a call in `caller` runs in spite of such a mismatch, as `save(1, 2)` does of `function save(row)`.
    fn tolerates(&self, _mismatch: Mismatch, _caller: &Unit<'_>) -> bool {
        false
    }

    /// The result of calling `callee`, which is no union.
    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        ev.call_result(callee, args)
    }

    /// Whether a call on a value that is open stays merely possible, when flow has led it to all of these methods.
    fn is_guess(&self, _methods: &[Decl<'_>]) -> bool {
        false
    }

    /// Whether a site with this callee is a call at all, where the syntax alone cannot tell.
    fn is_call(&self, _callee: Ty<'_>) -> bool {
        true
    }
}

/// How definitions relate to those of their bases.
pub trait InheritanceRules {
    /// Whether `method` can stand in for a method of its name in a base.
    fn can_override(&self, _method: Decl<'_>) -> bool {
        true
    }

    /// Whether `method` stands in for the interface's method `required`, where no base says so.
    fn satisfies<'a>(&self, _ev: &Evaluator<'a>, _method: Decl<'a>, _required: Decl<'a>) -> bool {
        false
    }

    /// Whether `method` may satisfy an interface of a library's, where no base says so.
    fn may_serve_library<'a>(&self, _ev: &Evaluator<'a>, _method: Decl<'a>) -> bool {
        false
    }

    /// Whether `member` can stand in for that of an interface, although it cannot override a class's.
    fn can_implement(&self, _member: Decl<'_>) -> bool {
        false
    }

    /// Whether the type of `method`, or one of its bases, calls its own methods by names that it computes.
    fn is_called_by_computed_name<'a>(&self, _ev: &Evaluator<'a>, _method: Decl<'a>) -> bool {
        false
    }

    /// Adds the edges of `decl`, a definition in the file being resolved, that no site or base states.
    fn implied_edges<'a>(&self, _ev: &Evaluator<'a>, _decl: Decl<'a>, _edges: &mut Edges) {}
}
