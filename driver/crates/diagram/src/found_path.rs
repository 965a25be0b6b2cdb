//! The diagram of a path reply, the same in the plugin and on the command line.

use std::iter;

use graphify_api::{FoundPath, PathKind};

use crate::{Diagram, Hop, Node};

impl From<&FoundPath> for Diagram {
    fn from(path: &FoundPath) -> Self {
        let (source, target) = (&path.source_match, &path.target_match);
        let title = match path.kind {
            PathKind::CallChain => format!("Call chain: {} → {}", source.symbol, target.symbol),
            PathKind::ReverseCallChain => format!("Reverse call chain: {} ← {}", source.symbol, target.symbol),
            PathKind::PossibleCallChain => format!("Possible call chain: {} → {}", source.symbol, target.symbol),
            PathKind::Connection => format!("Connection: {} — {}", source.symbol, target.symbol),
        };
        let first = Node { name: source.symbol.clone(), file: source.source_file.clone() };
        let rest = path.steps.iter().map(|step| Node { name: step.symbol.clone(), file: step.source_file.clone() });
        let hops = path.steps.iter().map(|step| {
            let (relation, reversed) = step.reading(path.kind);
            let confidence = step.confidence.as_str().to_owned();
            let through = step.through.map(|through| through.as_str().to_owned());
            Hop { relation: relation.to_owned(), confidence, through, reversed }
        });
        Self { title, nodes: iter::once(first).chain(rest).collect(), hops: hops.collect() }
    }
}
