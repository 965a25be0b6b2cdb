//! zustand: the state is what a store's initialiser returns, and is reached through the hook, a selector or `get`.

use crate::javascript::{FAMILY, among, is_from};
use graphify_facts::{Name, Space};
use graphify_resolve::{Args, Ask, Call, Decl, Evaluator, Framework, Term, Ty};

pub struct Zustand;

const PACKAGE: &[&str] = &["zustand"];
const MAKERS: &[&str] = &["create", "createStore", "createWithEqualityFn"];
const MIDDLEWARE: &[&str] = &["devtools", "persist", "immer", "subscribeWithSelector", "combine"];

/// Its arguments are what the initialiser returns, and the type that is written for it.
const STATE: Name = Name::fixed("<zustand state>");
/// Each has the state as its argument. A store is also its own hook.
const STORE: Name = Name::fixed("<zustand store>");
const GET: Name = Name::fixed("<zustand get>");
/// `set`, `setState` and `subscribe`, which call a function with the state.
const VISIT: Name = Name::fixed("<zustand set>");

impl Framework for Zustand {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGE
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::External(STORE, state) => {
                match among(ask.name, &["getState", "getInitialState", "setState", "subscribe"])? {
                    "getState" | "getInitialState" => Some(Ty::External(GET, state)),
                    _ => Some(Ty::External(VISIT, state)),
                }
            }
            Ty::External(STATE, &[returned, written]) => {
                let [own, declared] =
                    [returned, written].map(|it| ev.find_member(it, Ask { space: Space::VALUE, ..ask }));
                // An action is both the one that runs and the one that the type declares. Of data, the type says more.
                let action = own.filter(|own| matches!(own, Ty::Defs([first, ..]) if first.decl.kind().is_callable()));
                action.map(|action| ev.union([action].into_iter().chain(declared))).or(declared).or(own)
            }
            _ => None,
        }
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let selected = |state, selector: Option<Term<'a>>| selector.map_or(state, |it| returned(ev, it));
        match callee {
            Ty::External(GET, &[state]) => Some(state),
            Ty::External(STORE, &[state]) => Some(selected(state, call.arg(0))),
            // A slice, in `create((...all) => ({ ...basket(...all) }))`.
            Ty::External(name, _) if name == Name::fixed("StateCreator") => Some(returned(ev, call.callee)),
            _ if call.named(&["useStore"]).is_some() => Some(selected(state_of(ev, call.arg(0)?)?, call.arg(1))),
            _ => Some(Ty::External(STORE, ev.list(&[made_state(ev, call)?]))),
        }
    }

    fn param<'a>(&self, ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
        let given = |state| Some(Ty::External(*[VISIT, GET, STORE].get(index)?, ev.list(&[state])));
        let Some(call) = function.passed_to() else {
            // `const basket: StateCreator<State> = (set, get) => ...`
            let written = function.parent().filter(|it| it.kind().holds_value())?.def().ty;
            let Ty::External(name, &[whole, ..]) = ev.value(function.unit, written) else { return None };
            let state = Ty::External(STATE, ev.list(&[ev.value_of(function.initialiser()), whole]));
            return given(state).filter(|_| name == Name::fixed("StateCreator"));
        };
        let call = outermost(ev, function, call);
        match ev.apart(|| ev.value_of(call.callee)) {
            Ty::External(STORE | VISIT, &[state]) => Some(state),
            _ if call.named(&["useStore"]).is_some() => state_of(ev, call.arg(0)?),
            _ => given(made_state(ev, call)?),
        }
    }
}

fn state_of<'a>(ev: &Evaluator<'a>, store: Term<'a>) -> Option<Ty<'a>> {
    if let Ty::External(STORE, &[state]) = ev.value_of(store) { Some(state) } else { None }
}

/// The state of `create(initialiser)` and `create<State>()(initialiser)`.
fn made_state<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let (maker, initialiser) = (Call::of(call.callee).unwrap_or(call), call.arg(0)?);
    maker.named(MAKERS).filter(|_| is_from(ev, maker.callee, PACKAGE))?;
    let written = maker.type_arg(0).map_or(Ty::Unknown, |written| ev.value_of(written));
    Some(Ty::External(STATE, ev.list(&[returned(ev, initialiser), written])))
}

fn is_wrapper<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    call.named(MIDDLEWARE).or(call.named(&["useShallow"])).is_some() && is_from(ev, call.callee, PACKAGE)
}

/// What an initialiser or a selector returns, inside whatever middleware: `devtools(persist((set) => ({ ... })))`.
fn returned<'a>(ev: &Evaluator<'a>, function: Term<'a>) -> Ty<'a> {
    match Call::of(function).filter(|&call| is_wrapper(ev, call)) {
        Some(wrapper) => {
            let inner = wrapper.arg(usize::from(wrapper.named(&["combine"]).is_some()));
            inner.map_or(Ty::Unknown, |inner| returned(ev, inner))
        }
        None => {
            let functions = ev.definitions(function).into_iter().filter(|it| it.kind().is_callable());
            ev.union(functions.map(|function| ev.call(ev.meaning(function), Args::none(function.unit))))
        }
    }
}

/// The call that `call`, which is given `function`, is wrapped in through middleware.
fn outermost<'a>(ev: &Evaluator<'a>, function: Decl<'a>, mut call: Call<'a>) -> Call<'a> {
    while is_wrapper(ev, call) {
        let takes = |outer: &Call<'a>| outer.positional().any(|arg| arg.expr == call.term.expr);
        let Some(outer) = function.parent().and_then(|it| ev.calls_in(it).map(|site| site.call).find(takes)) else {
            break;
        };
        call = outer;
    }
    call
}
