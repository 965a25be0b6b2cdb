//! The definitions that a line of a stack trace means.

use graphify_index::{Direction, Graph, Kind, Node, Relation, Result};

use super::trace::{Frame, Mangled};
use super::{Fit, narrow, symbol};
use crate::Query;

impl Query<'_> {
    /// The name decides, since lines move between the run and the question. The place chooses among its definitions,
    /// and stands in for a name that the source does not have, such as a closure's.
    pub(super) fn in_frame(&self, text: &str) -> Result<(Vec<Node>, Fit)> {
        let Frame { symbol, place } = Frame::read(text);
        let (mut nodes, fit) = match &symbol {
            Some(symbol) => demangled(&self.graph, symbol)?,
            None => (Vec::new(), Fit::Exact),
        };
        let Some((path, line)) = place else { return Ok((nodes, fit)) };
        let path = path.trim_start_matches("file://").replace('\\', "/");
        // What ran may have been compiled from the source: `dist/store.js` from `src/store.ts`.
        nodes.retain(|node| stem(&node.path) == stem(&path));
        if nodes.is_empty() {
            return Ok((self.at_place(&format!("{path}:{line}"))?.unwrap_or_default(), Fit::Exact));
        }
        keep_nearest(&mut nodes, |node| shared_tail(&node.path, &path));
        narrow(&mut nodes, |node| (node.start_line..=node.end_line).contains(&line));
        Ok((nodes, fit))
    }
}

fn demangled(graph: &Graph, name: &Mangled) -> Result<(Vec<Node>, Fit)> {
    let (mut nodes, mut fit) = (symbol::named(graph, &name.dotted)?, Fit::Exact);
    if nodes.is_empty() {
        nodes = accessed_properties(graph, &name.dotted)?;
    }
    if nodes.is_empty() {
        (nodes, fit) = (symbol::inherited(graph, &name.dotted)?, Fit::Inherited);
    }
    if name.is_constructor {
        nodes = constructors(graph, nodes)?;
    }
    if name.is_of_instance {
        narrow(&mut nodes, |node| !node.signature.contains("self."));
    }
    keep_nearest(&mut nodes, |node| shared_tail(node.path.rsplit_once('/').unwrap_or_default().0, &name.package));
    Ok((if name.arguments.is_empty() { nodes } else { symbol::with_arguments(nodes, &name.arguments) }, fit))
}

/// .NET runs the property `Order.Total` as `Order.get_Total`.
fn accessed_properties(graph: &Graph, dotted: &str) -> Result<Vec<Node>> {
    let Some((owner, property)) = dotted.rsplit_once(".get_").or_else(|| dotted.rsplit_once(".set_")) else {
        return Ok(Vec::new());
    };
    let mut nodes = symbol::named(graph, &format!("{owner}.{property}"))?;
    nodes.retain(|node| node.kind == Kind::Property && node.path.ends_with(".cs"));
    Ok(nodes)
}

/// The constructors of `types`. A type that declares none stands for its own.
fn constructors(graph: &Graph, types: Vec<Node>) -> Result<Vec<Node>> {
    let mut found = Vec::new();
    for class in types {
        let members = graph.links_of(class.id, Direction::Out, &[Relation::Method, Relation::Contains])?;
        let mut members = members.iter().map(|link| graph.node(link.target)).collect::<Result<Vec<_>>>()?;
        members.retain(|member| member.kind == Kind::Constructor);
        found.extend(if members.is_empty() { vec![class] } else { members });
    }
    Ok(found)
}

fn keep_nearest(nodes: &mut Vec<Node>, nearness: impl Fn(&Node) -> usize) {
    let best = nodes.iter().map(&nearness).max();
    nodes.retain(|node| Some(nearness(node)) == best);
}

/// How many last parts two paths have in common.
fn shared_tail(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(one, other)| one == other && !one.is_empty()).count()
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
