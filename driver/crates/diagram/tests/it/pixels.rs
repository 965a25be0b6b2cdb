//! What a reader sees.

use graphify_diagram::render;

use crate::picture::{Picture, path};

const WHITE: [u8; 3] = [244, 247, 255];
const GREEN: [u8; 3] = [94, 234, 160];
const VIOLET: [u8; 3] = [214, 150, 255];
const CYAN: [u8; 3] = [86, 212, 245];
const AMBER: [u8; 3] = [252, 196, 88];
const ROSE: [u8; 3] = [255, 128, 140];

/// The pixels of this colour within `reach` of the line between the two orbs, as distances along it and across it.
fn on_the_line(picture: &Picture, colour: [u8; 3], reach: f32) -> Vec<(usize, f32)> {
    let middle = |orb: Vec<(usize, usize)>| {
        let mean = |sum: usize| sum as f32 / orb.len() as f32;
        (mean(orb.iter().map(|at| at.0).sum()), mean(orb.iter().map(|at| at.1).sum()))
    };
    let (from, to) = (middle(picture.find(GREEN)), middle(picture.find(VIOLET)));
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let (right, down) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let offsets = picture.find(colour).into_iter().map(|(x, y)| (x as f32 - from.0, y as f32 - from.1));
    let placed = offsets.map(|(x, y)| ((x * right + y * down) as usize, y * right - x * down));
    let mut near: Vec<_> = placed.filter(|(_, across)| across.abs() <= reach).collect();
    near.sort_by_key(|&(along, _)| along);
    near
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
        on_the_line(&Picture::of(&diagram), colour, 2.0).chunk_by(|a, b| a.0 + 2 >= b.0).count()
    };
    let (solid, dashed, dotted) = (strokes("EXTRACTED", CYAN), strokes("INFERRED", AMBER), strokes("AMBIGUOUS", ROSE));
    assert!(solid == 1 && dashed > 10 && dotted > dashed, "{solid}, {dashed}, {dotted}");
}

#[test]
fn a_hand_over_is_two_lines_with_a_gap_between() {
    let mut diagram = path(2);
    diagram.hops[0].through = Some("http".into());
    let pixels = on_the_line(&Picture::of(&diagram), CYAN, 6.0);
    let shaft: Vec<f32> = pixels.iter().filter(|(along, _)| (100..300).contains(along)).map(|at| at.1).collect();
    assert!(shaft.iter().all(|across| across.abs() > 1.5));
    assert!(shaft.iter().any(|&across| across < 0.0) && shaft.iter().any(|&across| across > 0.0));
}

#[test]
fn the_arrowhead_moves_to_the_other_end_of_a_reversed_hop() {
    for reversed in [false, true] {
        let mut diagram = path(2);
        diagram.hops[0].reversed = reversed;
        let picture = Picture::of(&diagram);
        let pixels = on_the_line(&picture, CYAN, 8.0);
        let thickest = pixels.chunk_by(|a, b| a.0 == b.0).max_by_key(|section| section.len()).unwrap();
        assert!(thickest.len() >= 10);
        assert_eq!(thickest[0].0 < pixels[pixels.len() - 1].0 / 2, reversed);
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
