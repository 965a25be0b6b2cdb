//! Names of symbols: `method`, `Type.method`, `Type::method`, `package.module.Type`, and labels such as `.method()`.

use graphify_index::{Direction, Graph, Kind, Node, Relation, Result};

use super::{narrow, rank};
use crate::dispatch::reachable;

/// A name in the form of the graph's qualified names.
pub(super) fn dotted(name: &str) -> String {
    let name = name.strip_suffix("()").or_else(|| name.strip_suffix('!')).unwrap_or(name);
    name.strip_prefix("crate::").unwrap_or(name).replace("::", ".").trim_start_matches('.').to_owned()
}

/// The definitions that `name` spells out, best first.
pub(super) fn named(graph: &Graph, name: &str) -> Result<Vec<Node>> {
    if let Some((callee, arguments)) = name.strip_suffix(')').and_then(|call| call.split_once('('))
        && !arguments.is_empty()
    {
        return Ok(with_arguments(named(graph, callee)?, arguments));
    }
    let dotted = dotted(name);
    // A definition's own name may hold dots, so it may be any tail of the whole.
    let tails = dotted.match_indices('.').map(|(dot, _)| &dotted[dot + 1..]).chain([dotted.as_str()]);
    let mut nodes = Vec::new();
    for tail in tails {
        nodes.extend(graph.nodes_named(tail)?);
    }
    let mut nodes = matching(nodes, &dotted);
    if name.ends_with("()") {
        narrow(&mut nodes, |node| node.label() == name);
    }
    // Where constructors are named after their class, the name still means the class.
    let ids: Vec<_> = nodes.iter().map(|node| Some(node.id)).collect();
    nodes.retain(|node| node.kind != Kind::Constructor || !ids.contains(&node.parent));
    Ok(nodes)
}

/// The overloads whose signatures have the words of `arguments`, and as many parameters, as far as any do.
fn with_arguments(mut nodes: Vec<Node>, arguments: &str) -> Vec<Node> {
    let words = || arguments.split(|c: char| !c.is_alphanumeric() && c != '_');
    narrow(&mut nodes, |node| words().all(|word| node.signature.contains(word)));
    narrow(&mut nodes, |node| node.signature.matches(',').count() == arguments.matches(',').count());
    nodes
}

/// What `name` spells out after its first part, which may be a crate or a package that no folder is named for.
pub(super) fn below_package(graph: &Graph, name: &str) -> Result<Vec<Node>> {
    let dotted = dotted(name);
    let rest = dotted.split_once('.').filter(|(package, _)| package.starts_with(char::is_lowercase));
    rest.map_or(Ok(Vec::new()), |(_, rest)| named(graph, rest))
}

/// Those of `nodes` that `dotted` spells out, best first. Letter case counts only if some node has it right.
pub(super) fn matching(mut nodes: Vec<Node>, dotted: &str) -> Vec<Node> {
    let folded = dotted.to_lowercase();
    nodes.retain(|node| {
        node.kind != Kind::File && spells(&folded, &node.qualified.to_lowercase(), &node.path.to_lowercase())
    });
    narrow(&mut nodes, |node| spells(dotted, &node.qualified, &node.path));
    rank(&mut nodes, |node| node.qualified == dotted);
    nodes
}

/// Whether `dotted` is a tail of the qualified name, or all of it after some of the folders and the file it is in.
fn spells(dotted: &str, qualified: &str, path: &str) -> bool {
    if qualified.strip_suffix(dotted).is_some_and(|owners| owners.is_empty() || owners.ends_with('.')) {
        return true;
    }
    let Some(modules) = dotted.strip_suffix(qualified).and_then(|modules| modules.strip_suffix('.')) else {
        return false;
    };
    let mut folders = path.split(['/', '.']);
    modules.split('.').all(|module| folders.any(|folder| folder == module || folder.replace('-', "_") == module))
}

/// For `Type.member`, the member of that name in the type's nearest base that has one.
pub(super) fn inherited(graph: &Graph, name: &str) -> Result<Vec<Node>> {
    let dotted = dotted(name);
    let Some((owner, member)) = dotted.rsplit_once('.') else { return Ok(Vec::new()) };
    let members = named(graph, member)?;
    let mut found: Vec<Node> = Vec::new();
    for owner in named(graph, owner)? {
        let bases = reachable(graph, owner.id, Direction::Out, &[Relation::Inherits, Relation::Implements])?;
        let nearest = bases.iter().find_map(|&base| members.iter().find(|member| member.parent == Some(base)));
        found.extend(nearest.filter(|member| !found.contains(member)).cloned());
    }
    Ok(found)
}
