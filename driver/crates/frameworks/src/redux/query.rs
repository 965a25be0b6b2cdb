//! RTK Query. `getUsers: build.query({ query: () => "/users" })` requests that URL for `useGetUsersQuery`.

use super::{CREATOR, PACKAGE};
use crate::javascript::providers::entry;
use crate::javascript::{among, is_from, option};
use crate::shared::url_syntax::below;
use graphify_facts::Name;
use graphify_resolve::{Ask, Asked, Call, Decl, Edges, Evaluator, HOLE, Term, Ty};

/// Its argument is the literal that `endpoints` returns.
const API: Name = Name::fixed("<rtk query api>");

pub(super) fn api<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let endpoints = ev.definitions(option(ev, call, 0, "endpoints")?).pop()?;
    Some(Ty::External(API, ev.list(&[ev.value_of(endpoints.initialiser())])))
}

/// `useGetUserQuery`, `useLazyGetUserQuery` and `useSaveUserMutation`, and `api.endpoints.getUser.initiate`.
pub(super) fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let endpoints = match of {
        Ty::External(API, _) if ask.name == Name::fixed("endpoints") => return Some(of),
        Ty::External(CREATOR, _) => return among(ask.name, &["initiate", "useQuery", "useMutation"]).map(|_| of),
        Ty::External(API, [endpoints]) => endpoints.class()?,
        _ => return None,
    };
    let is_meant = |name: &str| {
        let mut letters = name.chars();
        let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let hooks = [("", "Query"), ("Lazy", "Query"), ("", "Mutation"), ("", "InfiniteQuery")];
        hooks.iter().any(|(before, after)| Name::of(&format!("use{before}{name}{after}")) == ask.name)
    };
    let mut entries = endpoints.every_entry().iter();
    let endpoint = entries.find(|it| it.name == ask.name || endpoints.unit.text(it.name).is_some_and(is_meant))?;
    let definition = Call::of(Term::new(endpoints.unit, endpoint.value))?;
    let function = option(ev, definition, 0, "query").or_else(|| option(ev, definition, 0, "queryFn"))?;
    Some(Ty::External(CREATOR, ev.list(&[ev.value_of(function)])))
}

/// The request of an endpoint's `query`, which returns a URL or `{ url, method }`.
pub(super) fn add_request<'a>(ev: &Evaluator<'a>, function: Decl<'a>, out: &mut Edges) -> Option<()> {
    among(function.name(), &["query"])?;
    function.parent()?.passed_to()?.named(&["query", "mutation", "infiniteQuery"])?;
    let options =
        function.outwards().find(|around| around.kind().is_type() && entry(*around, "endpoints").is_some())?;
    let made = options.passed_to().filter(|call| is_from(ev, call.callee, PACKAGE))?;
    let base = base_url(ev, made).map_or_else(|| vec![HOLE.into()], |base| ev.texts(base));
    let returned = function.initialiser();
    let paths = ev.texts(ev.field(returned, "url").unwrap_or(returned));
    let paths = paths.iter().filter(|path| path.contains(|c| c != HOLE));
    let urls = paths.flat_map(|path| base.iter().map(move |base| below(base, path))).collect();
    let methods = ev.field(returned, "method").map_or_else(|| vec!["GET".to_owned()], |method| ev.texts(method));
    out.requests(function, &Asked { methods, urls }, function.def().line);
    Some(())
}

/// `createApi({ baseQuery: fetchBaseQuery({ baseUrl }) })`, also for the endpoints that are injected into it.
fn base_url<'a>(ev: &Evaluator<'a>, made: Call<'a>) -> Option<Term<'a>> {
    match option(ev, made, 0, "baseQuery") {
        Some(query) => option(ev, ev.makers(query).pop()?, 0, "baseUrl"),
        None => ev.deeper(|| base_url(ev, ev.makers(made.receiver()?).pop()?))?,
    }
}
