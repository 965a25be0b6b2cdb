//! An application's routes, and the way that a request takes through one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, Placed, Related};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Routes {
    /// By path, then by method.
    pub routes: Vec<RouteRow>,
    pub cut: RoutesCut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoutesCut {
    pub routes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RouteRow {
    pub node: Placed,
    /// The symbol that serves it. A handler that is written in place has none.
    pub handler: Option<String>,
    /// The definitions outside tests that request it.
    pub clients: usize,
    /// The tests that reach it by resolved calls and requests.
    pub tests: usize,
    pub tested: Tested,
}

/// Whether a test reaches a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tested {
    Yes,
    /// Only by a request that may mean another route.
    Possibly,
    /// None that the graph knows of.
    No,
    /// The search was cut short.
    Unchecked,
}

/// From the click to the database: what sets a route's clients going, and how its handlers come to the models.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Way {
    pub node: Placed,
    pub clients: Vec<Related>,
    pub possible_clients: Vec<Related>,
    /// A few of the clients' callers, and of theirs.
    pub triggers: Vec<Leg>,
    /// Its handler and then its guards, or what a handler that is written in place calls.
    pub handlers: Vec<Related>,
    /// What the handlers call, and the further calls that lead to a model. Each follows the one that it starts from.
    pub calls: Vec<Leg>,
    /// Each where it is first used, nearest first.
    pub models: Vec<Leg>,
    /// The search for models reached its limit.
    pub may_have_more_models: bool,
    pub tests: Vec<Placed>,
    pub possible_tests: Vec<Placed>,
    pub tested: Tested,
    pub cut: WayCut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WayCut {
    pub clients: usize,
    pub possible_clients: usize,
    pub tests: usize,
    pub possible_tests: usize,
}

/// A link that leads one step further away from a route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Leg {
    /// Its end that is nearer to the route.
    pub near: Id,
    pub link: Related,
}
