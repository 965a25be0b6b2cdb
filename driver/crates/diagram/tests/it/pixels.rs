//! What a reader sees.

use graphify_diagram::render;

use crate::picture::{Picture, path};

const WHITE: [u8; 3] = [244, 247, 255];
const GREEN: [u8; 3] = [94, 234, 160];
const VIOLET: [u8; 3] = [214, 150, 255];
const CYAN: [u8; 3] = [86, 212, 245];
const AMBER: [u8; 3] = [252, 196, 88];
const ROSE: [u8; 3] = [255, 128, 140];

/// The x of each pixel of this colour that is level with the source's orb, give or take `rows`.
fn on_the_line(picture: &Picture, colour: [u8; 3], rows: usize) -> Vec<usize> {
    let orb = picture.find(GREEN);
    let level = (orb[0].1 + orb[orb.len() - 1].1) / 2;
    picture.find(colour).into_iter().filter(|(_, y)| y.abs_diff(level) <= rows).map(|(x, _)| x).collect()
}

#[test]
fn the_same_diagram_gives_the_same_bytes() {
    assert_eq!(render(&path(6)).unwrap(), render(&path(6)).unwrap());
}

#[test]
fn the_source_is_green_and_only_the_true_target_is_violet() {
    let picture = Picture::of(&path(2));
    let (source, target) = (picture.find(GREEN), picture.find(VIOLET));
    assert!(source.len() > 100 && source.iter().all(|&(x, _)| x < picture.width / 2));
    assert!(target.len() > 100 && target.iter().all(|&(x, _)| x > picture.width / 2));
    assert_eq!(Picture::of(&path(15)).find(VIOLET), []);
}

#[test]
fn confidence_sets_the_colour_and_pattern_of_a_line() {
    let strokes = |confidence: &str, colour| {
        let mut diagram = path(2);
        diagram.hops[0].confidence = confidence.into();
        on_the_line(&Picture::of(&diagram), colour, 0).chunk_by(|a, b| a + 1 == *b).count()
    };
    let (solid, dashed, dotted) = (strokes("EXTRACTED", CYAN), strokes("INFERRED", AMBER), strokes("AMBIGUOUS", ROSE));
    assert!(solid == 1 && dashed > 10 && dotted > dashed, "{solid}, {dashed}, {dotted}");
}

#[test]
fn the_arrowhead_moves_to_the_other_end_of_a_reversed_hop() {
    for reversed in [false, true] {
        let mut diagram = path(2);
        diagram.hops[0].reversed = reversed;
        let picture = Picture::of(&diagram);
        let mut columns = on_the_line(&picture, CYAN, 8);
        columns.sort_unstable();
        let thickest = columns.chunk_by(usize::eq).max_by_key(|column| column.len()).unwrap();
        assert!(thickest.len() >= 10);
        assert_eq!(thickest[0] < picture.width / 2, reversed);
    }
}

#[test]
fn every_letter_of_a_name_is_painted() {
    let white = |letters| {
        let mut diagram = path(1);
        diagram.nodes[0].name = "H".repeat(letters);
        Picture::of(&diagram).find(WHITE).len()
    };
    let (none, one) = (white(0), white(1));
    assert!(one > none);
    assert_eq!(white(200) - none, 200 * (one - none));
}

#[test]
fn the_constellation_is_dim_and_differs_between_paths() {
    let margin = |title: &str| {
        let mut diagram = path(2);
        diagram.title = title.into();
        let picture = Picture::of(&diagram);
        picture.pixels[..picture.width * 24].to_vec()
    };
    let sky = margin("one");
    assert!(sky.iter().any(|pixel| *pixel != sky[0]));
    assert!(sky.iter().flatten().all(|&channel| channel < 150));
    assert_ne!(sky, margin("two"));
}
