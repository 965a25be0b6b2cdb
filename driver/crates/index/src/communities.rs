//! Groups files into communities with the Leiden algorithm, and names each after its main folder and its hubs.
//!
//! Files are numbered in path order and the algorithm is seeded, so one tree always gives the same communities.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphify_resolve::FileId;
use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig, LeidenError};
use rusqlite::{Connection, params};
use rustc_hash::FxHashMap;

use crate::database::select;
use crate::{Error, Result, rows};

const STORED_MEMBERS: usize = 100;
const HUBS_IN_LABEL: usize = 2;

struct File {
    id: FileId,
    path: String,
    nodes: u32,
}

/// How many references run between two files, by the files' numbers, the lower first.
type Ties = BTreeMap<(usize, usize), u32>;

/// Replaces the stored communities, and returns how many there are.
pub(crate) fn detect(db: &Connection) -> Result<u64> {
    let sql = "SELECT id, path, nodes FROM files WHERE nodes > 0 ORDER BY path";
    let files = select(db, sql, [], |row| Ok(File { id: FileId(row.get(0)?), path: row.get(1)?, nodes: row.get(2)? }))?;
    let numbers: FxHashMap<u32, usize> = files.iter().map(|file| file.id.0).zip(0..).collect();
    let ties = ties(db, &numbers)?;
    let mut groups = cluster(files.len(), &ties).map_err(|error| Error::Clustering(error.to_string()))?;
    adopt_loners(&files, &mut groups);
    let size = |group: &[usize]| group.iter().map(|&file| files[file].nodes).sum::<u32>();
    groups.sort_by_cached_key(|group| (Reverse(size(group)), group.iter().min().copied()));

    db.execute_batch("DELETE FROM communities; DELETE FROM members")?;
    for (group, id) in groups.iter().zip(0_u32..) {
        let group_files: Vec<&File> = group.iter().map(|&file| &files[file]).collect();
        let label = store_members(db, id, group_files)?;
        let row = params![id, label, rows::limit(group.len()), size(group)];
        db.prepare_cached("INSERT INTO communities VALUES (?, ?, ?, ?)")?.execute(row)?;
    }
    Ok(groups.len() as u64)
}

fn ties(db: &Connection, numbers: &FxHashMap<u32, usize>) -> Result<Ties> {
    let mut ties = Ties::new();
    let mut query = db.prepare("SELECT source >> 32, target >> 32 FROM edges WHERE source >> 32 != target >> 32")?;
    let mut edges = query.query([])?;
    while let Some(edge) = edges.next()? {
        if let (Some(&a), Some(&b)) = (numbers.get(&edge.get(0)?), numbers.get(&edge.get(1)?)) {
            *ties.entry((a.min(b), a.max(b))).or_default() += 1;
        }
    }
    Ok(ties)
}

/// Connected groups of file numbers, which together hold every file.
fn cluster(files: usize, ties: &Ties) -> std::result::Result<Vec<Vec<usize>>, LeidenError> {
    if ties.is_empty() {
        return Ok((0..files).map(|file| vec![file]).collect());
    }
    let mut graph = GraphDataBuilder::new(files);
    for (&(a, b), &references) in ties {
        // The hundredth call to a logger says less about belonging together than the first.
        graph.add_edge(a, b, f64::from(references).sqrt())?;
    }
    // Modularity merges ever larger parts as a graph grows, which a higher resolution makes up for.
    let resolution = (f64::from(files.ilog2()) / 4.0).max(1.0);
    let config = LeidenConfig { seed: Some(1), resolution, ..LeidenConfig::default() };
    let partition = Leiden::new(config).run(&graph.build()?)?.partition;

    // The library can return a disconnected community, so flood each along the ties inside it.
    let mut neighbours = vec![Vec::new(); files];
    for &(a, b) in ties.keys().filter(|&&(a, b)| partition.community_of(a) == partition.community_of(b)) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut seen = vec![false; files];
    let mut groups = Vec::new();
    for first in 0..files {
        let (mut group, mut frontier) = (Vec::new(), vec![first]);
        while let Some(file) = frontier.pop() {
            if !std::mem::replace(&mut seen[file], true) {
                group.push(file);
                frontier.extend(&neighbours[file]);
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    Ok(groups)
}

/// Moves each file that is alone in its group to the largest group in its nearest folder. Files with no group in any
/// of their folders form one for each top folder. Without this, every empty `__init__.py` would be a community.
fn adopt_loners(files: &[File], groups: &mut Vec<Vec<usize>>) {
    let loners: Vec<usize> = groups.extract_if(.., |group| group.len() == 1).flatten().collect();
    let mut presence = FxHashMap::<&str, BTreeMap<usize, u32>>::default();
    for (number, group) in groups.iter().enumerate() {
        for folder in group.iter().flat_map(|&file| folders(&files[file].path)) {
            *presence.entry(folder).or_default().entry(number).or_default() += 1;
        }
    }
    let mut leftovers = BTreeMap::<Option<&str>, Vec<usize>>::new();
    for loner in loners {
        let path = &files[loner].path;
        let nearest = folders(path).rev().find_map(|folder| presence.get(folder));
        match nearest.and_then(|counts| counts.iter().min_by_key(|&(_, &files)| Reverse(files))) {
            Some((&group, _)) => groups[group].push(loner),
            None => leftovers.entry(folders(path).next()).or_default().push(loner),
        }
    }
    groups.extend(leftovers.into_values());
}

/// `a/` and `a/b/` for `a/b/c.py`.
fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}

/// Assigns the files to a community, stores its best-connected definitions and returns its label.
fn store_members(db: &Connection, community: u32, mut files: Vec<&File>) -> Result<String> {
    files.sort_unstable_by_key(|file| &file.path);
    let mut members: Vec<(bool, u32, i64)> = Vec::new();
    let mut weights = Vec::new();
    for file in &files {
        db.prepare_cached("UPDATE files SET community = ? WHERE id = ?")?.execute([community, file.id.0])?;
        let sql = "SELECT n.is_test, coalesce(d.degree, 0), n.id FROM nodes n LEFT JOIN degrees d ON d.node = n.id
            WHERE n.id BETWEEN ? AND ? AND n.position > 0 ORDER BY n.position";
        let own = select(db, sql, rows::range(file.id), |row| <(bool, u32, i64)>::try_from(row))?;
        // Each definition has one link from what contains it, so a folder of unused constants weighs little.
        let links: u64 = own.iter().map(|&(_, degree, _)| u64::from(degree.saturating_sub(1))).sum();
        weights.push((file.path.as_str(), 1 + links));
        members.extend(own);
    }
    members.sort_by_key(|&(is_test, degree, _)| (is_test, Reverse(degree)));

    let mut hubs: Vec<String> = Vec::new();
    for (&(_, _, node), position) in members.iter().take(STORED_MEMBERS).zip(0_u32..) {
        db.prepare_cached("INSERT INTO members VALUES (?, ?, ?)")?.execute(params![community, position, node])?;
        if hubs.len() < HUBS_IN_LABEL {
            let name =
                db.prepare_cached("SELECT qualified FROM nodes WHERE id = ?")?.query_row([node], |row| row.get(0))?;
            hubs.extend((!hubs.contains(&name)).then_some(name));
        }
    }
    let place = main_place(&weights);
    Ok(if hubs.is_empty() { place.to_owned() } else { format!("{place}: {}", hubs.join(", ")) })
}

/// The deepest folder that holds at least a third of the weight, else the heaviest file.
fn main_place<'a>(files: &[(&'a str, u64)]) -> &'a str {
    let total: u64 = files.iter().map(|&(_, weight)| weight).sum();
    let mut shares = BTreeMap::<&str, u64>::new();
    for &(path, weight) in files {
        for folder in folders(path) {
            *shares.entry(folder).or_default() += weight;
        }
    }
    let large = shares.into_iter().filter(|&(_, weight)| weight * 3 >= total);
    match large.max_by_key(|&(folder, weight)| (folders(folder).count(), weight)) {
        Some((folder, _)) => folder.trim_end_matches('/'),
        None => files.iter().min_by_key(|&&(_, weight)| Reverse(weight)).map_or("", |&(path, _)| path),
    }
}
