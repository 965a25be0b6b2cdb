//! The reads behind a map of the repo, or of one directory or file in it.

use graphify_facts::Kind;

use crate::ids::{file_of, in_file};
use crate::lists::edges::users;
use crate::lists::postings::BY_TARGET;
use crate::rows::{self, SOURCE_ORDER};
use crate::{Direction, Node, NodeId, Result, Store};

/// The files `f` at or below the path `?1`. `0` is the character after `/`.
pub(super) const BELOW: &str = "(f.path = ?1 OR (f.path > ?1 || '/' AND f.path < ?1 || '0'))";

/// What [`Store::leading_nodes`] orders by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Degree,
    /// No index serves this one, so it scans the nodes of the place.
    Lines,
}

/// The definitions of one file that use a node. Tests are counted apart from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Users {
    pub count: u32,
    pub in_own_file: bool,
    pub are_tests: bool,
}

impl Store {
    /// The source files at or below `path`, which is empty for the repo, each with its number of definitions.
    pub fn files_below(&self, path: &str) -> Result<Vec<(String, u32)>> {
        let place = if path.is_empty() { "?1 = ''" } else { BELOW };
        let sql = format!("SELECT path, nodes - 1 FROM files f WHERE nodes > 0 AND {place} ORDER BY path");
        self.select(&sql, [path], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The `limit` greatest nodes at or below `path` that are `wanted`, given their path, kind and whether they are tests.
    pub fn leading_nodes(
        &self,
        path: &str,
        measure: Measure,
        limit: usize,
        wanted: impl Fn(&str, Kind, bool) -> bool,
    ) -> Result<Vec<Node>> {
        let tables = if path.is_empty() && measure == Measure::Degree {
            format!("degrees d CROSS JOIN nodes n ON n.id = d.node CROSS JOIN files f ON f.id = {}", file_of("n.id"))
        } else {
            format!("files f CROSS JOIN nodes n ON {} LEFT JOIN degrees d ON d.node = n.id", in_file("n.id", "f.id"))
        };
        let place = if path.is_empty() { "?1 = ''" } else { BELOW };
        let order = if measure == Measure::Degree { "d.degree" } else { "n.end_line - n.start_line" };
        let mut query = self.db.prepare_cached(&format!(
            "SELECT n.id, f.path, n.kind, n.is_test FROM {tables} WHERE {place} ORDER BY {order} DESC, {SOURCE_ORDER}"
        ))?;
        let (mut rows, mut nodes) = (query.query([path])?, Vec::new());
        while nodes.len() < limit
            && let Some(row) = rows.next()?
        {
            if wanted(&row.get::<_, String>(1)?, rows::variant(row, 2, Kind::ALL)?, row.get(3)?) {
                nodes.push(self.node(row.get(0)?)?);
            }
        }
        Ok(nodes)
    }

    /// The definitions that use a node, counted by the file in which they do, fewest first.
    pub fn users_by_file(&self, id: NodeId) -> Result<Vec<Users>> {
        let elsewhere = BY_TARGET.listed(self, [id.0; 2])?.into_iter().map(|listed| (listed.file, Some(listed.users)));
        let mut counted = Vec::new();
        for (file, listed_users) in [(id.file_id(), None)].into_iter().chain(elsewhere) {
            let tests = self.tests_in(file)?;
            let (all, testing) = match listed_users {
                Some(count) if tests.is_empty() => (count.into(), 0),
                _ => {
                    let users = users(self.edge_list(file)?.of_node(id, Direction::In));
                    (users.len(), users.iter().filter(|user| tests.contains(user)).count())
                }
            };
            let counts = [(all - testing, false), (testing, true)].into_iter().filter(|&(count, _)| count > 0);
            let in_own_file = file == id.file_id();
            counted.extend(counts.map(|(count, are_tests)| Users { count: count as u32, in_own_file, are_tests }));
        }
        counted.sort_unstable_by_key(|users| (users.count, users.in_own_file, users.are_tests));
        Ok(counted)
    }
}
