//! Redux Toolkit: an action leads to the reducers that handle it, and an endpoint's hook to its request.

mod query;

use crate::javascript::handlers::handlers;
use crate::javascript::{FAMILY, among, closure, is_from, option, split_member, variables};
use graphify_facts::{Name, Space, Through};
use graphify_resolve::{Ask, Call, CallSite, Decl, Edges, Evaluator, Framework, Source, Term, Ty};

pub struct Redux;

const PACKAGE: &[&str] = &["@reduxjs/toolkit"];

/// Its arguments are the literals `reducers` and `selectors`.
const SLICE: Name = Name::fixed("<redux slice>");
/// Its argument is the literal `reducers`.
const ACTIONS: Name = Name::fixed("<redux actions>");
/// A function that makes an action or uses an endpoint. Its argument, if any, is the function that then runs.
const CREATOR: Name = Name::fixed("<redux action>");

impl Framework for Redux {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGE
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        query::add_request(ev, decl, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        match (site.named(&["addCase", "createAsyncThunk"]), site.arg(0), site.arg(1)) {
            // `builder.addCase(load.fulfilled, reducer)`. One written in place belongs to the function around it.
            (Some("addCase"), Some(action), Some(reducer)) => {
                let reducers = if closure(reducer).is_some() { vec![site.owner] } else { handlers(ev, reducer) };
                if let Some(key) = action_key(ev, action).or_else(|| action_key(ev, split_member(action)?.0)) {
                    reducers.into_iter().for_each(|reducer| out.provides(reducer, Through::Event, key));
                }
            }
            (Some(_), _, Some(payload)) if closure(payload).is_none() && is_from(ev, site.callee, PACKAGE) => {
                for payload in handlers(ev, payload) {
                    out.hand_over(site.owner, Through::Event, payload, site.line);
                }
            }
            _ => dispatch(ev, site, out),
        }
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::External(SLICE, &[reducers, selectors]) => {
                match among(ask.name, &["actions", "caseReducers", "selectors"])? {
                    "actions" => Some(Ty::External(ACTIONS, ev.list(&[reducers]))),
                    "caseReducers" => Some(reducers),
                    _ => Some(selectors),
                }
            }
            Ty::External(ACTIONS, &[reducers]) => {
                let case = ev.find_member(reducers, ask)?;
                // `add: { reducer, prepare }`
                let prepared = ev.find_member(case, Ask { name: Name::fixed("reducer"), space: Space::VALUE, ..ask });
                Some(Ty::External(CREATOR, ev.list(&[prepared.unwrap_or(case)])))
            }
            _ => query::member(ev, of, ask),
        }
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, _callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let name = call.named(&["createSlice", "createAction", "createAsyncThunk", "createApi", "injectEndpoints"])?;
        let value = |key| option(ev, call, 0, key).map_or(Ty::Unknown, |value| ev.value_of(value));
        match name {
            _ if !is_from(ev, call.callee, PACKAGE) => None,
            "createSlice" => Some(Ty::External(SLICE, ev.list(&[value("reducers"), value("selectors")]))),
            "createAction" | "createAsyncThunk" => Some(Ty::External(CREATOR, &[])),
            _ => query::api(ev, call),
        }
    }
}

/// A call of an action's creator, or of an endpoint's hook.
fn dispatch<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let Ty::External(CREATOR, runs) = ev.value_of(site.callee) else { return };
    if let [Ty::Defs(functions)] = runs {
        functions.iter().for_each(|it| out.hand_over(site.owner, Through::Event, it.decl, site.line));
    }
    action_key(ev, site.callee).into_iter().for_each(|key| out.consumes(site, Through::Event, key));
}

/// An action is known by its slice's reducer, or else by the variable that holds its creator.
fn action_key<'a>(ev: &Evaluator<'a>, creator: Term<'a>) -> Option<Name> {
    let known_by = match ev.value_of(creator) {
        Ty::External(CREATOR, [Ty::Defs([reducer, ..])]) => reducer.decl,
        Ty::External(CREATOR, _) => variables(ev, creator).last()?,
        _ => return None,
    };
    Some(CREATOR.child(ev.identity(Source::Variable(known_by))?))
}
