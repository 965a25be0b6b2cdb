//! A question that is a request, such as `POST /owners/7/pets/new`: its handler, and then its route.

use graphify_api::{Finding, Findings, List};
use graphify_index::{Result, RouteName};

use super::{Finder, unless_empty};
use crate::lookup::Fit;

impl Finder<'_> {
    /// `None` if the text is no request, or no route serves it.
    pub(super) fn request(&mut self, text: &str) -> Result<Option<Findings>> {
        let Some(name) = RouteName::parse(text.trim().trim_matches('`')) else { return Ok(None) };
        let (routes, fit) = self.query.routes_named(&name)?;
        let (mut handlers, mut declarations) = (Vec::<Finding>::new(), Vec::<Finding>::new());
        for route in &routes {
            if let Some(handler) = self.query.graph.handler(route)?.filter(|it| self.scope.admits(&it.path)) {
                let definition = self.query.viewpoint.definition(&handler);
                let finding = Finding { signature: unless_empty(&handler.signature), ..definition.into() };
                handlers.extend((!handlers.contains(&finding)).then_some(finding));
            }
            declarations.extend(self.scope.admits(&route.path).then(|| self.query.viewpoint.definition(route).into()));
        }
        handlers.extend(declarations);
        if handlers.is_empty() {
            self.notices
                .extend(name.method.map(|_| "No known route serves this request; these match its words.".to_owned()));
            return Ok(None);
        }
        let partial = fit == Fit::Partial;
        self.notices.extend(partial.then(|| "No route has this whole path; these are partial matches.".to_owned()));
        Ok(Some(Findings { results: self.cuts.first(List::Results, handlers), partial, ..Findings::default() }))
    }
}
