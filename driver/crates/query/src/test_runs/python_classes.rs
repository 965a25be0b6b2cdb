//! Which of Python's classes a runner collects tests from.

use graphify_index::{Direction, Graph, Kind, Node, Relation, Result, TestRole};

use crate::dispatch::reachable;

/// The bases that are known to bring no runner with them.
const PLAIN_BASES: &[&str] = &["object", "ABC", "Generic", "Protocol"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Collected {
    /// By pytest alone: `def test_a():`, or `class TestA:`.
    ByName,
    /// By every runner: `class A(TestCase):`, through any number of the repo's own bases.
    AsTestCase,
    /// Only if the project's settings, or a base that cannot be seen, say so.
    Perhaps,
    /// A mixin, or a class with `__init__` or `__test__ = False`.
    Never,
}

/// How `test`, which is a function, a method, a class or a file, is collected.
pub(super) fn collected(graph: &Graph, test: &Node) -> Result<Collected> {
    match (test.kind, test.parent) {
        (Kind::Class, _) => of_class(graph, test),
        (Kind::Method, Some(class)) => of_class(graph, &graph.node(class)?),
        (Kind::File, _) => {
            for class in graph.nodes_in_file(&test.path)?.iter().filter(|node| node.kind == Kind::Class) {
                if of_class(graph, class)? == Collected::AsTestCase {
                    return Ok(Collected::AsTestCase);
                }
            }
            Ok(Collected::ByName)
        }
        _ => Ok(Collected::ByName),
    }
}

fn of_class(graph: &Graph, class: &Node) -> Result<Collected> {
    let ids = std::iter::once(class.id).chain(reachable(graph, class.id, Direction::Out, &[Relation::Inherits])?);
    let lineage = ids.map(|id| graph.node(id)).collect::<Result<Vec<_>>>()?;
    let (mut outside, mut has_constructor) = (Vec::new(), false);
    for class in &lineage {
        let resolved = graph.links_of(class.id, Direction::Out, &[Relation::Inherits])?.len();
        let written: Vec<&str> = written_bases(&class.signature).filter(|base| !PLAIN_BASES.contains(base)).collect();
        if written.len() > resolved {
            outside.extend(written);
        }
        for link in graph.links_of(class.id, Direction::Out, &[Relation::Method, Relation::Contains])? {
            has_constructor |= matches!(graph.node(link.target)?.name.as_str(), "__init__" | "__new__");
        }
    }
    let is_mixin = || Result::Ok(!graph.links_of(class.id, Direction::In, &[Relation::Inherits])?.is_empty());
    let is_named = class.qualified.split('.').all(|name| name.starts_with("Test"));
    let is_switched_off = lineage.iter().any(|class| class.test_role == Some(TestRole::Fixture));
    Ok(match class.test_role {
        // A subclass inherits `__test__ = False`, unless it sets that again.
        Some(TestRole::Suite) if is_switched_off => Collected::Perhaps,
        _ if is_switched_off => Collected::Never,
        _ if outside.iter().any(|base| base.contains("Test") || base.ends_with("Case")) => Collected::AsTestCase,
        _ if !outside.is_empty() => Collected::Perhaps,
        _ if has_constructor => Collected::Never,
        _ if is_named => Collected::ByName,
        _ if is_mixin()? => Collected::Never,
        _ => Collected::Perhaps,
    })
}

/// `TestCase` and `Mixin`, of `class A(unittest.TestCase, Mixin[int], metaclass=Meta)`.
fn written_bases(signature: &str) -> impl Iterator<Item = &str> {
    let list = signature.split_once('(').map_or("", |(_, list)| list);
    let bases = list.split([',', ')']).filter(|base| !base.contains('='));
    let names = bases.filter_map(|base| base.split('[').next()?.rsplit('.').next()).map(str::trim);
    names
        .filter(|name| name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') && !name.ends_with(']'))
}
