//! The three levels of the drawing: communities, a community's files and a file's symbols.

use std::cmp::Reverse;

use graphify_api::page::{Filters, Id, Slice, SliceCut, SliceNode, Totals};
use graphify_index::{CommunityId, Direction, EdgeFilter, Kind, Node, Relation, Result};
use rustc_hash::FxHashMap;

use super::ties::{FarEnd, Ties};
use super::{community_id, node_id, page_of};
use crate::{Query, terms};

/// More than this in one slice cannot be read.
const MOST_NODES: usize = 400;
const ADDED_LABEL: &str = "Added since the last build";

/// A slice's nodes, how many were left out, and their ties.
type Level = (Vec<SliceNode>, usize, Ties);

impl Query<'_> {
    /// `None` if `of` is neither a community nor a file.
    pub(super) fn slice(
        &self,
        of: Option<Id>,
        filters: &Filters,
        skip: usize,
        notices: &mut Vec<String>,
    ) -> Result<Option<Slice>> {
        let (filter, summary) = (edge_filter(filters), self.graph.summary());
        let (nodes, cut_nodes, ties) = match of {
            None => {
                let notice = "The communities and their ties are those of the last build; files have changed since.";
                notices.extend(summary.changed_since_build.then(|| notice.to_owned()));
                self.communities(filter, skip)?
            }
            Some(Id::Community(Some(id))) if u64::from(id) >= summary.communities => return Ok(None),
            Some(Id::Community(id)) => self.files_of(id.map(CommunityId), filter, skip)?,
            Some(id) => match self.node(id)? {
                Some(file) if file.kind == Kind::File => self.symbols_of(&file, filter, skip)?,
                _ => return Ok(None),
            },
        };
        let (ties, leaving, cut_ties) = ties.among(&nodes);
        let totals = Totals {
            nodes: summary.nodes,
            edges: summary.links.total(),
            communities: summary.communities,
            confidence: terms::confidence_counts(summary.links),
            files: summary.files,
        };
        let model_summary = match of {
            Some(Id::Community(Some(id))) => self.summaries(notices).of_community(&self.graph, CommunityId(id))?,
            _ => None,
        };
        Ok(Some(Slice {
            of,
            model_summary,
            nodes,
            ties,
            leaving,
            cut: SliceCut { nodes: cut_nodes, ties: cut_ties },
            totals,
        }))
    }

    fn communities(&self, filter: EdgeFilter, skip: usize) -> Result<Level> {
        let by_role = self.graph.communities_by_role()?;
        let ranks: FxHashMap<_, _> = by_role.iter().zip(0..).map(|(community, rank)| (community.id, rank)).collect();
        let mut labels: FxHashMap<_, _> = by_role.into_iter().map(|it| (Some(it.id), it.label)).collect();
        let mut census = self.graph.census(filter.tests)?;
        // The added files come first, then the product's communities, and last those of tests and of vendored code.
        census.sort_by_key(|row| row.community.map(|id| ranks.get(&id).copied().unwrap_or(usize::MAX)));
        let cut = page_of(&mut census, skip, MOST_NODES);
        let nodes = census.iter().map(|row| SliceNode {
            id: community_id(row.community),
            kind: "community".to_owned(),
            label: labels.remove(&row.community).unwrap_or_else(|| ADDED_LABEL.to_owned()),
            detail: String::new(),
            size: row.definitions,
            files: row.files,
            parent: None,
            is_test: row.only_tests,
        });

        let mut ties = Ties::default();
        for (source, target, weight) in self.graph.community_ties(filter)? {
            ties.join(community_id(Some(source)), community_id(Some(target)), Direction::Out, weight);
        }
        // No build has summed the ties of the added files.
        if census.first().is_some_and(|row| row.community.is_none()) {
            for (file, _) in self.graph.community_files(None, filter.tests)? {
                for direction in [Direction::Out, Direction::In] {
                    for bundle in self.graph.bundles(file, direction, filter)? {
                        ties.join(community_id(None), community_id(bundle.far_community), direction, bundle.edges);
                    }
                }
            }
        }
        Ok((nodes.collect(), cut, ties))
    }

    fn files_of(&self, community: Option<CommunityId>, filter: EdgeFilter, skip: usize) -> Result<Level> {
        let mut files = self.graph.community_files(community, filter.tests)?;
        let cut = page_of(&mut files, skip, MOST_NODES);
        let (mut nodes, mut ties) = (Vec::new(), Ties::default());
        for (file, definitions) in files {
            nodes.push(SliceNode { size: definitions, ..slice_node(self.graph.node(file)?) });
            for direction in [Direction::Out, Direction::In] {
                for bundle in self.graph.bundles(file, direction, filter)? {
                    let far = node_id(bundle.far.file());
                    if bundle.far_community != community {
                        let far =
                            FarEnd { community: community_id(bundle.far_community), file: Some(far), symbol: None };
                        ties.leave(node_id(file), far, direction, bundle.edges);
                    } else if direction == Direction::Out {
                        ties.join(node_id(file), far, direction, bundle.edges);
                    }
                }
            }
        }
        Ok((nodes, cut, ties))
    }

    fn symbols_of(&self, file: &Node, filter: EdgeFilter, skip: usize) -> Result<Level> {
        let mut symbols = self.graph.nodes_in_file(&file.path)?;
        symbols.retain(|node| filter.tests || !node.is_test);
        symbols.sort_by_key(|node| (node.kind != Kind::File, Reverse(node.degree)));
        let cut = page_of(&mut symbols, skip, MOST_NODES);
        let mut ties = Ties::default();
        for direction in [Direction::Out, Direction::In] {
            for bundle in self.graph.bundles(file.id, direction, filter)? {
                let (near, far) = (node_id(bundle.near), node_id(bundle.far));
                if bundle.far.file() != file.id {
                    let (community, file) = (community_id(bundle.far_community), Some(node_id(bundle.far.file())));
                    ties.leave(near, FarEnd { community, file, symbol: Some(far) }, direction, bundle.edges);
                } else if direction == Direction::Out {
                    ties.join(near, far, direction, bundle.edges);
                }
            }
        }
        Ok((symbols.into_iter().map(slice_node).collect(), cut, ties))
    }
}

fn edge_filter(Filters { relations, confidence, tests }: &Filters) -> EdgeFilter {
    EdgeFilter::new(
        |each| match relations {
            Some(wanted) => wanted.contains(&terms::relation(each)),
            None => !matches!(each, Relation::Contains | Relation::Method),
        },
        |each| confidence.as_ref().is_none_or(|wanted| wanted.contains(&terms::confidence(each))),
        *tests,
    )
}

fn slice_node(node: Node) -> SliceNode {
    SliceNode {
        id: node_id(node.id),
        kind: node.kind.as_str().to_owned(),
        label: if node.kind == Kind::File { node.name } else { node.qualified },
        detail: node.path,
        size: node.degree,
        files: 0,
        parent: node.parent.map(node_id),
        is_test: node.is_test,
    }
}
