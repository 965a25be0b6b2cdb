//! The index's terms as the replies give them.

use graphify_api as api;
use graphify_index::{Confidence, Direction, Kind, LinkCounts, Node, Relation, Through};

/// The name by which any tool finds `node` again.
pub(crate) fn symbol(node: &Node) -> String {
    if node.kind == Kind::File { node.path.clone() } else { node.qualified.clone() }
}

pub(crate) fn source_location(node: &Node) -> String {
    format!("L{}", node.line)
}

pub(crate) fn relation(relation: Relation) -> api::Relation {
    match relation {
        Relation::Calls => api::Relation::Calls,
        Relation::Instantiates => api::Relation::Instantiates,
        Relation::References => api::Relation::References,
        Relation::Imports => api::Relation::Imports,
        Relation::ImportsFrom => api::Relation::ImportsFrom,
        Relation::ReExports => api::Relation::ReExports,
        Relation::Inherits => api::Relation::Inherits,
        Relation::Implements => api::Relation::Implements,
        Relation::Overrides => api::Relation::Overrides,
        Relation::Contains => api::Relation::Contains,
        Relation::Method => api::Relation::Method,
    }
}

pub(crate) fn confidence(confidence: Confidence) -> api::Confidence {
    match confidence {
        Confidence::Extracted => api::Confidence::Extracted,
        Confidence::Inferred => api::Confidence::Inferred,
        Confidence::Ambiguous => api::Confidence::Ambiguous,
    }
}

pub(crate) fn through(through: Through) -> api::Through {
    match through {
        Through::Http => api::Through::Http,
        Through::Event => api::Through::Event,
        Through::Job => api::Through::Job,
        Through::Injection => api::Through::Injection,
    }
}

pub(crate) fn direction(direction: Direction) -> api::Direction {
    match direction {
        Direction::In => api::Direction::In,
        Direction::Out => api::Direction::Out,
    }
}

pub(crate) fn confidence_counts(links: LinkCounts) -> api::ConfidenceCounts {
    api::ConfidenceCounts {
        extracted: links.extracted as usize,
        inferred: links.inferred as usize,
        ambiguous: links.ambiguous as usize,
    }
}
