//! `map`: the central definitions of a repo or a directory, its longest ones, the outline of a file, or a listing.

mod cycles;
mod focus;
mod listing;
mod outline;
mod rank;
mod scope;

use std::cmp::Reverse;

use graphify_api::{Answer, CodeMap, Lift, Listing, MapForm, MapOrder, MapRequest, MapRow, Reply};
use graphify_index::{Measure, Node, Result};
use rustc_hash::FxHashSet;

use crate::{Query, terms};
use focus::Focus;
pub(crate) use listing::UnusedCode;
use scope::Scope;

/// This many rows stay under a host's cap on output.
const MOST_ROWS: usize = 2_000;
/// Rows average more bytes than this, so a budget never has room for more rows than it gives.
const ROW_BYTES: usize = 20;
/// Ranking chooses among at least this many of the best-connected definitions, so that budgets agree on the top.
const CANDIDATES: usize = 600;

impl Query<'_> {
    /// The reply of `graphify_map`. It has more rows than fit, and [`Reply::shorten`] cuts it to the budget.
    pub fn map(self, request: &MapRequest) -> Result<Reply> {
        let mut notices = Vec::new();
        let scope = match self.map_scope(request.path.as_deref().unwrap_or_default(), &mut notices)? {
            Ok(scope) => scope,
            Err(miss) => return Ok(self.reply(Answer::NotFound(miss), Vec::new())),
        };
        let room = (request.byte_limit() / ROW_BYTES).clamp(1, MOST_ROWS);
        if let Some(show) = request.show {
            let listing =
                Listing { byte_limit: request.byte_limit(), ..self.listing(show, &scope, room, &mut notices)? };
            return Ok(self.reply(Answer::Listing(listing), notices));
        }
        if scope.is_file() {
            notices.extend(self.gaps(&[], &[&scope.path])?);
        }
        let focus = self.focus(&request.focus, &scope, &mut notices)?;
        let (form, rows) = match request.sort {
            MapOrder::Size => (MapForm::Largest, self.largest(&scope, focus, room)?),
            MapOrder::Rank if scope.is_file() => (MapForm::Outline, self.outline(&scope, &focus, room)?),
            MapOrder::Rank => (MapForm::Overview, self.overview(&scope, focus, room, &mut notices)?),
        };
        let mut map = CodeMap {
            form,
            byte_limit: request.byte_limit(),
            files: scope.files.len(),
            definitions: scope.files.iter().map(|&(_, definitions)| definitions as usize).sum(),
            folders: if form == MapForm::Overview { scope.folders(self.viewpoint) } else { Vec::new() },
            signatures: rows.len(),
            model_summary: None,
            rows,
        };
        self.summarize_map(&mut map, &scope.path, &mut notices)?;
        Ok(self.reply(Answer::Map(map), notices))
    }

    fn overview(&self, scope: &Scope, mut focus: Focus, room: usize, notices: &mut Vec<String>) -> Result<Vec<MapRow>> {
        let candidates = CANDIDATES.max(room);
        focus.neighbors.sort_by_key(|node| Reverse(node.degree));
        focus.neighbors.truncate(candidates);
        focus.neighbors = rank::by_importance(&self.graph, focus.neighbors, self.deadline)?;
        let others =
            rank::by_importance(&self.graph, scope.leading(&self.graph, Measure::Degree, candidates)?, self.deadline)?;
        if self.deadline.has_passed() {
            notices.push("Time ran out, so some definitions are ranked by their number of links alone.".to_owned());
        }
        Ok(self.map_rows(focus, scope.parts.share_out(others), room))
    }

    fn largest(&self, scope: &Scope, mut focus: Focus, room: usize) -> Result<Vec<MapRow>> {
        for nodes in [&mut focus.named, &mut focus.neighbors] {
            nodes.sort_by_key(|node| Reverse(rank::lines(node)));
        }
        Ok(self.map_rows(focus, scope.leading(&self.graph, Measure::Lines, room)?, room))
    }

    /// The focus, its neighbours and then the `others`, with one row for all the overloads of a name.
    fn map_rows(&self, focus: Focus, others: Vec<Node>, room: usize) -> Vec<MapRow> {
        let groups = [(&focus.named, Some(Lift::Focus)), (&focus.neighbors, Some(Lift::Neighbor)), (&others, None)];
        let nodes = groups.into_iter().flat_map(|(nodes, lift)| nodes.iter().map(move |node| (node, lift)));
        let mut seen = FxHashSet::default();
        let distinct = nodes.filter(|(node, _)| seen.insert((&node.path, &node.qualified)));
        distinct.take(room).map(|(node, lift)| MapRow { lift, ..self.map_row(node) }).collect()
    }

    fn map_row(&self, node: &Node) -> MapRow {
        MapRow {
            symbol: terms::symbol(node),
            file: self.viewpoint.path(&node.path),
            start_line: node.start_line,
            end_line: node.end_line,
            kind: node.kind.as_str().to_owned(),
            references: node.uses,
            lift: None,
            signature: None,
            position: 0,
            parent: None,
            model_summary: None,
        }
    }
}
