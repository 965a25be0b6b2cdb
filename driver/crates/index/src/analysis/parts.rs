//! The parts of a repo, such as its server and its web client, and each one's share of a ranking.
//!
//! A part is the product's code in one family of languages below one manifest. A front end's buttons are used more
//! often than any model is, so the parts are ranked apart and then take turns, the larger ones more often.

use graphify_facts::Name;
use graphify_store::{Role, SourceFile, Store};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::possible::folders_above;
use crate::{Node, Result};

/// A part's share grows with this power of its files, so that one of a tenth the size gets a fifth of the turns.
const GROWTH: f64 = 0.7;
/// What serves the routes is the application, however much code its client has.
const SERVER_WEIGHT: f64 = 2.0;
/// What a kit of buttons and inputs counts for: every screen uses it, and it says nothing of the application.
const KIT_WEIGHT: f64 = 0.3;

pub struct Parts {
    /// By path, each file's role and the number of its part.
    files: FxHashMap<String, (Role, usize)>,
    weights: Vec<f64>,
}

impl Parts {
    pub fn of(store: &Store) -> Result<Self> {
        let manifests = store.manifests()?;
        let package =
            |(path, family): &(String, Name)| (folders_above(path).next().unwrap_or_default().to_owned(), *family);
        let packages: FxHashSet<(String, Name)> = manifests.iter().map(package).collect();
        let (mut numbers, mut files, mut sizes) = (FxHashMap::default(), FxHashMap::default(), Vec::<u32>::new());
        for SourceFile { path, family, role, .. } in store.source_files()? {
            let package =
                folders_above(&path).map(|folder| (folder.to_owned(), family)).find(|key| packages.contains(key));
            let part = *numbers.entry(package.unwrap_or((String::new(), family))).or_insert_with(|| {
                sizes.push(0);
                sizes.len() - 1
            });
            sizes[part] += u32::from(role == Role::Product);
            files.insert(path, (role, part));
        }
        let mut weights: Vec<f64> = sizes.into_iter().map(|files| f64::from(files.max(1)).powf(GROWTH)).collect();
        let routes = store.routes()?;
        let serving =
            routes.iter().filter_map(|route| files.get(&route.path)).filter(|(role, _)| *role == Role::Product);
        for part in serving.map(|&(_, part)| part).collect::<FxHashSet<_>>() {
            weights[part] *= SERVER_WEIGHT;
        }
        Ok(Self { files, weights })
    }

    /// What a source file is to its repo.
    pub fn role(&self, path: &str) -> Role {
        self.files.get(path).map_or(Role::Product, |&(role, _)| role)
    }

    /// How much the definitions of a file count for in a ranking, from 0 to 1.
    pub fn prominence(path: &str) -> f64 {
        if path.contains("components/ui/") { KIT_WEIGHT } else { 1.0 }
    }

    /// Whether there is more than one to share among.
    pub(super) fn are_several(&self) -> bool {
        self.weights.len() > 1
    }

    /// The `ranked` nodes with each part's in their order, dealt out as seats are by the highest average.
    pub fn share_out(&self, ranked: Vec<Node>) -> Vec<Node> {
        let mut turns = vec![0.0; self.weights.len()];
        let claims = ranked.into_iter().map(|node| {
            let claim = self.files.get(&node.path).map_or(0.0, |&(_, part)| {
                turns[part] += 1.0;
                self.weights[part] / turns[part]
            });
            (claim, node)
        });
        let mut claims: Vec<(f64, Node)> = claims.collect();
        claims.sort_by(|a, b| b.0.total_cmp(&a.0));
        claims.into_iter().map(|(_, node)| node).collect()
    }
}
