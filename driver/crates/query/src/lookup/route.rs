//! Names of routes: `POST /owners/{id}`, the same with other spellings of its parameters, or a real URL.

use graphify_api::NotFound;
use graphify_index::{Node, Result, RouteMatches, RouteName};

use super::{Fit, rank};
use crate::Query;

const SUGGESTIONS: usize = 5;

impl Query<'_> {
    pub(crate) fn routes_named(&self, name: &RouteName) -> Result<(Vec<Node>, Fit)> {
        let RouteMatches { mut routes, is_certain } = self.graph.routes_for(name)?;
        rank(&mut routes, |_| false);
        Ok((routes, if is_certain { Fit::Exact } else { Fit::Partial }))
    }

    /// The answer about a route that the graph lacks, with those of its path and those of the nearest spelling.
    pub(super) fn missing_route(&self, written: &str, name: &RouteName) -> Result<NotFound> {
        let mut near = self.graph.routes_for(&RouteName { method: None, ..name.clone() })?.routes;
        let mut others = self.graph.routes()?;
        others.retain(|route| !near.contains(route));
        others.sort_by_cached_key(|route| (route.is_test, strsim::osa_distance(written, &route.name)));
        near.extend(others);
        let message = format!(
            "Nothing in the graph matches `{written}`. It lacks the routes that a library serves, that are computed \
             at run time, or whose framework it does not know."
        );
        let suggestions = near.iter().take(SUGGESTIONS).map(|route| self.viewpoint.definition(route));
        Ok(NotFound { message, suggestions: suggestions.collect() })
    }
}
