//! Groups files into communities with the Leiden algorithm.
//!
//! Files of different roles are never grouped: every test uses the test framework, which would make one community of
//! them all. What is kept aside, such as vendored code, forms one community for each role and top folder.
//!
//! Files are numbered in path order and the algorithm is seeded, so one tree always gives the same communities.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphify_resolve::FileId;
use graphify_store::{Role, SourceFile, Store};
use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig, LeidenError};
use rustc_hash::FxHashMap;

use super::labels::{Labels, folders};
use crate::{Community, CommunityId, Error, Result};

/// How many references run between two files, by the files' numbers, the lower first.
type Ties = BTreeMap<(usize, usize), u32>;

/// Replaces the stored communities, and returns how many there are.
pub(crate) fn detect(store: &Store) -> Result<u64> {
    let files = store.source_files()?;
    let numbers: FxHashMap<FileId, usize> = files.iter().map(|file| file.id).zip(0..).collect();
    let mut ties = ties(store, &numbers)?;
    ties.retain(|&(a, b), _| files[a].role == files[b].role && files[a].role.aside().is_none());
    let mut groups = cluster(files.len(), &ties).map_err(|error| Error::Clustering(error.to_string()))?;
    adopt_loners(&files, &mut groups);
    let size = |group: &[usize]| group.iter().map(|&file| files[file].nodes).sum::<u32>();
    groups.sort_by_cached_key(|group| (Reverse(size(group)), group.iter().min().copied()));

    let mut labels = Labels::default();
    store.clear_communities()?;
    for (group, id) in groups.iter().zip(0_u32..) {
        let own: Vec<&SourceFile> = group.iter().map(|&file| &files[file]).collect();
        let ids: Vec<FileId> = own.iter().map(|file| file.id).collect();
        let (label, members) = labels.describe(store, own)?;
        let community = Community { id: CommunityId(id), label, files: ids.len() as u32, nodes: size(group) };
        store.add_community(&community, &ids, &members)?;
    }
    store.add_community_ties()?;
    Ok(groups.len() as u64)
}

fn ties(store: &Store, numbers: &FxHashMap<FileId, usize>) -> Result<Ties> {
    let mut ties = Ties::new();
    store.each_crossing(|link| {
        if let [Some(&a), Some(&b)] = [link.source, link.target].map(|end| numbers.get(&end.file_id())) {
            *ties.entry((a.min(b), a.max(b))).or_default() += 1;
        }
    })?;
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

/// Moves each file that is alone in its group to the largest group of its role in its nearest folder. Files with no group in any
/// of their folders form one for each top folder. Without this, every empty `__init__.py` would be a community.
fn adopt_loners(files: &[SourceFile], groups: &mut Vec<Vec<usize>>) {
    let loners: Vec<usize> = groups.extract_if(.., |group| group.len() == 1).flatten().collect();
    let mut presence = FxHashMap::<(Role, &str), BTreeMap<usize, u32>>::default();
    for (number, group) in groups.iter().enumerate() {
        for folder in group.iter().flat_map(|&file| folders(&files[file].path)) {
            *presence.entry((files[group[0]].role, folder)).or_default().entry(number).or_default() += 1;
        }
    }
    let mut leftovers = BTreeMap::<(Role, Option<&str>), Vec<usize>>::new();
    for loner in loners {
        let (path, role) = (&files[loner].path, files[loner].role);
        let nearest = folders(path).rev().find_map(|folder| presence.get(&(role, folder)));
        match nearest.and_then(|counts| counts.iter().min_by_key(|&(_, &files)| Reverse(files))) {
            Some((&group, _)) => groups[group].push(loner),
            None => leftovers.entry((role, folders(path).next())).or_default().push(loner),
        }
    }
    groups.extend(leftovers.into_values());
}
