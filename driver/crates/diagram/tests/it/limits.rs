//! Any text gives a picture of bounded size, and what is not a path gives an error.

use graphify_diagram::{Diagram, DiagramError, render};

use crate::picture::{Picture, path};

fn filled_with(nodes: usize, mut text: impl FnMut() -> String) -> Diagram {
    let mut diagram = path(nodes);
    diagram.title = text();
    diagram.nodes.iter_mut().for_each(|node| (node.name, node.file) = (text(), text()));
    diagram.hops.iter_mut().for_each(|hop| (hop.relation, hop.confidence) = (text(), text()));
    diagram
}

#[test]
fn ordinary_paths_are_small() {
    for nodes in [1, 2, 6, 14, 20, 5000] {
        let picture = Picture::of(&path(nodes));
        assert!(picture.bytes < 60_000 && picture.width <= 1568, "{nodes} nodes: {} bytes", picture.bytes);
    }
}

#[test]
fn awkward_text_is_drawn() {
    for text in ["", " ", "\0\r\n\t\u{1b}\u{feff}", "获取用户🦀\u{10ffff}", "\u{301}", "مرحبا\u{202e}"] {
        for repeats in [1, 10_000] {
            assert!(Picture::of(&filled_with(2, || text.repeat(repeats))).bytes < 150_000, "{text:?}");
        }
    }
}

#[test]
fn text_that_does_not_compress_still_fits() {
    let mut rng = fastrand::Rng::with_seed(7);
    let noise = || (0..10_000).map(|_| rng.char('\u{c0}'..='\u{187}')).collect();
    assert!(Picture::of(&filled_with(20, noise)).bytes < 150_000);
}

#[test]
fn what_is_not_a_path_is_refused() {
    assert!(matches!(render(&path(0)), Err(DiagramError::NotAPath { nodes: 0, hops: 0 })));
    let mut diagram = path(3);
    diagram.hops.pop();
    assert!(matches!(render(&diagram), Err(DiagramError::NotAPath { nodes: 3, hops: 1 })));
}
