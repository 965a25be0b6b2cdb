//! Names a community after the place that holds most of its code, and the best-connected definitions there.
//!
//! `shop/billing: Invoice, charge`, or `app/{models,views}: Order, cart`, or `vendored: static/lib`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphify_store::{SourceFile, Store};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_landmark;
use crate::{NodeId, Result};

const STORED_MEMBERS: usize = 100;
const HUBS_IN_LABEL: usize = 2;

/// The labels given so far, of which no two are the same.
#[derive(Default)]
pub(super) struct Labels(FxHashSet<String>);

/// One folder or file, or two that lie side by side. A folder ends with `/`, unless it is the root.
struct Place<'a> {
    parent: &'a str,
    children: Vec<&'a str>,
}

impl Labels {
    /// A community's label, and its best-connected definitions.
    pub(super) fn describe(&mut self, store: &Store, mut files: Vec<&SourceFile>) -> Result<(String, Vec<NodeId>)> {
        files.sort_unstable_by_key(|file| &file.path);
        let (mut members, mut weights) = (Vec::new(), Vec::new());
        for file in &files {
            let mut own = store.standings(file.id)?;
            let mut fields = FxHashMap::<NodeId, u32>::default();
            for field in own.extract_if(.., |member| !is_landmark(member.kind)) {
                *fields.entry(field.parent).or_default() += 1;
            }
            for member in &mut own {
                member.degree = member.degree.saturating_sub(fields.get(&member.node).copied().unwrap_or(0));
            }
            // A folder of constants weighs little.
            weights.push((file.path.as_str(), 1 + own.iter().filter(|member| !member.kind.holds_value()).count()));
            members.extend(own.into_iter().map(|member| (file.path.as_str(), member)));
        }
        members.sort_by_key(|(_, member)| (member.is_test, Reverse(member.degree)));

        let place = Place::of(&weights);
        let mut hubs: Vec<String> = Vec::new();
        for (_, member) in members.iter().filter(|(path, _)| place.holds(path)) {
            let name = store.node(member.node)?.qualified;
            // `Order, Order.total` says no more than `Order`.
            let is_new = hubs.iter().all(|hub| hub.split('.').next() != name.split('.').next());
            hubs.extend(is_new.then_some(name));
            if hubs.len() == HUBS_IN_LABEL {
                break;
            }
        }
        let label = match files.first().and_then(|file| file.role.aside()) {
            Some(role) => format!("{role}: {}", place.name()),
            None if hubs.is_empty() => place.name(),
            None => format!("{}: {}", place.name(), hubs.join(", ")),
        };
        let members = members.iter().take(STORED_MEMBERS).map(|(_, member)| member.node).collect();
        Ok((self.distinct(label, &weights), members))
    }

    /// A label that is taken gets the community's heaviest file, which no other has.
    fn distinct(&mut self, label: String, files: &[(&str, usize)]) -> String {
        if self.0.insert(label.clone()) {
            return label;
        }
        let heaviest = files.iter().min_by_key(|&&(_, weight)| Reverse(weight)).map_or("", |&(path, _)| path);
        format!("{label} ({heaviest})")
    }
}

impl<'a> Place<'a> {
    /// The deepest folder with over half of the weight. Two of its folders stand for it if they have as much.
    fn of(files: &[(&'a str, usize)]) -> Self {
        let total: usize = files.iter().map(|&(_, weight)| weight).sum();
        let is_most = |weight: usize| 2 * weight > total;
        let mut parent = "";
        loop {
            let children = heaviest_children(parent, files);
            let is_folder = |path: &str| path.ends_with('/');
            let chosen = match children[..] {
                [(first, weight), ..] if is_most(weight) && is_folder(first) => {
                    parent = first;
                    continue;
                }
                [(first, weight), ..] if is_most(weight) && parent.is_empty() => vec![first],
                [(first, a), (second, b), ..]
                    if parent.is_empty() || (is_most(a + b) && is_folder(first) && is_folder(second)) =>
                {
                    vec![first, second]
                }
                _ => Vec::new(),
            };
            return Self { parent, children: chosen };
        }
    }

    fn holds(&self, path: &str) -> bool {
        path.starts_with(self.parent)
            && (self.children.is_empty() || self.children.iter().any(|it| path.starts_with(it)))
    }

    fn name(&self) -> String {
        let names: Vec<&str> = self.children.iter().map(|it| it[self.parent.len()..].trim_end_matches('/')).collect();
        match names[..] {
            [] => self.parent.trim_end_matches('/').to_owned(),
            [only] => format!("{}{only}", self.parent),
            _ => format!("{}{{{}}}", self.parent, names.join(",")),
        }
    }
}

/// The folders and files directly inside `parent` with their weights, the heaviest first.
fn heaviest_children<'a>(parent: &str, files: &[(&'a str, usize)]) -> Vec<(&'a str, usize)> {
    let mut weights = BTreeMap::<&str, usize>::new();
    for &(path, weight) in files.iter().filter(|(path, _)| path.starts_with(parent)) {
        *weights.entry(folders(path).find(|folder| folder.len() > parent.len()).unwrap_or(path)).or_default() += weight;
    }
    let mut children = Vec::from_iter(weights);
    children.sort_by_key(|&(_, weight)| Reverse(weight));
    children
}

/// `a/` and `a/b/` for `a/b/c.py`.
pub(super) fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}
