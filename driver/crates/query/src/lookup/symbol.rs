//! Names of symbols: `method`, `Type.method`, `Type::method`, `package.module.Type`, and labels such as `.method()`.

use graphify_index::{Direction, Graph, Kind, Node, Relation, Result};

use super::{narrow, rank};
use crate::dispatch::reachable;

/// A name in the form of the graph's qualified names.
pub(super) fn dotted(name: &str) -> String {
    let name = name.strip_suffix("()").filter(|name| !name.ends_with("operator")).unwrap_or(name);
    name.strip_prefix("crate::").unwrap_or(name).replace("::", ".").trim_start_matches('.').to_owned()
}

/// The definitions that `name` spells out, best first.
pub(super) fn named(graph: &Graph, name: &str) -> Result<Vec<Node>> {
    if let Some((callee, arguments)) = name.strip_suffix(')').and_then(|call| call.split_once('('))
        && !arguments.is_empty()
        && !arguments.starts_with(')')
        // `Outer.run(Outer.java:12)` is a frame, whose place says more than arguments would.
        && arguments.rsplit_once(':').is_none_or(|(_, line)| line.parse::<u32>().is_err())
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
    let mut nodes = match matching(nodes.clone(), &dotted) {
        found if found.is_empty() => in_namespace(graph, nodes, &dotted),
        found => found,
    };
    // `vec!` is the macro `vec`, but `save!` is never the method `save`.
    if let Some(bare) = dotted.strip_suffix('!').filter(|bare| nodes.is_empty() && !bare.ends_with('!')) {
        nodes = named(graph, bare)?;
        nodes.retain(|node| node.kind == Kind::Macro);
    }
    if name.ends_with("()") {
        narrow(&mut nodes, |node| node.label() == name);
    }
    // Where constructors are named after their class, the name still means the class.
    let ids: Vec<_> = nodes.iter().map(|node| Some(node.id)).collect();
    nodes.retain(|node| node.kind != Kind::Constructor || !ids.contains(&node.parent));
    Ok(nodes)
}

/// The overloads whose signatures have the words of `arguments`, and as many parameters, as far as any do.
pub(super) fn with_arguments(mut nodes: Vec<Node>, arguments: &str) -> Vec<Node> {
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
    // `models.User` is `models/User.php` rather than `models/admin/User.php`.
    rank(&mut nodes, |node| (node.qualified == dotted, is_directly_in(&folded, node)));
    nodes
}

/// Whether the last qualifier before the node's own name is its file or its folder.
fn is_directly_in(folded: &str, node: &Node) -> bool {
    let qualifiers = folded.strip_suffix(&node.qualified.to_lowercase()).unwrap_or_default();
    let path = node.path.to_lowercase();
    let mut nearest = path.rsplit(['/', '.']).skip(1).take(2);
    qualifiers.rsplit('.').nth(1).is_some_and(|last| nearest.any(|part| part == last))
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

/// Those of `nodes` that `dotted` spells out after the namespace or package that their file declares, which need not
/// be its folder: `Acme.Core.B.M` in `src/B.cs`.
fn in_namespace(graph: &Graph, mut nodes: Vec<Node>, dotted: &str) -> Vec<Node> {
    nodes.retain(|node| {
        let qualifiers = dotted.strip_suffix(&node.qualified).and_then(|rest| rest.strip_suffix('.'));
        let Some(qualifiers) = qualifiers.filter(|_| node.kind != Kind::File) else { return false };
        let mut qualifiers: Vec<&str> = qualifiers.split('.').collect();
        // The JVM runs the top-level functions of `Text.kt` as methods of `TextKt`.
        let file = format!("/{}", node.path.to_lowercase());
        qualifiers.pop_if(|last| {
            last.strip_suffix("Kt").is_some_and(|stem| file.ends_with(&format!("/{}.kt", stem.to_lowercase())))
        });
        let text = graph.source(&node.path).unwrap_or_default();
        let mut declared = text.lines().take(node.line as usize).flat_map(declared_namespace);
        qualifiers.iter().all(|qualifier| declared.any(|part| part == *qualifier))
    });
    rank(&mut nodes, |_| false);
    nodes
}

/// The parts of the name in a line such as `namespace App\Models;` or `package com.x`.
fn declared_namespace(line: &str) -> impl Iterator<Item = &str> {
    let is_comment = line.trim_start().starts_with(['/', '*', '#']);
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(move |_| !is_comment);
    words.skip_while(|word| !matches!(*word, "namespace" | "package")).skip(1)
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
