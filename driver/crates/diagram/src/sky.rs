//! Paints the dim constellation behind the chain. It is decoration, seeded by the picture's text, and it keeps clear
//! of labels, orbs and arrows so that it is never mistaken for part of the path.

use fastrand::Rng;

use crate::canvas::Canvas;
use crate::geometry::{Point, Rect, trace};
use crate::layout::{Layout, ORB_RADIUS};
use crate::palette::Ink;

/// Each square of this side holds at most one star, which spreads them evenly.
const CELL: f32 = 52.0;
/// A tall picture gets larger squares rather than more stars, since its text needs the bytes.
const MAX_CELLS: f32 = 400.0;

pub fn paint(canvas: &mut Canvas, layout: &Layout) {
    let text = layout.labels().flat_map(|label| &label.lines).flat_map(|line| line.bytes());
    let mut rng = Rng::with_seed(text.fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())));
    let taken = taken(layout);
    let is_free = |area: Rect| !taken.iter().any(|other| other.overlaps(area));

    let cell = (layout.width * layout.height / MAX_CELLS).sqrt().max(CELL);
    let mut stars: Vec<Point> = Vec::new();
    for top in (0..layout.height as usize).step_by(cell as usize) {
        for left in (0..layout.width as usize).step_by(cell as usize) {
            let star = Point::new(left as f32, top as f32).shifted(rng.f32() * cell, rng.f32() * cell);
            if rng.f32() < 0.3 || !is_free(Rect::around(star, 2.0)) {
                continue;
            }
            let magnitude = rng.f32();
            canvas.line(star, star, 0.7 + 1.4 * magnitude * magnitude, Ink::Star, 0.35 + 0.5 * magnitude);
            let near = |other: &&Point| star.distance(**other) < 1.6 * CELL;
            for &other in stars.iter().rev().filter(near).take(2) {
                if rng.f32() < 0.6 && is_free(Rect::spanning(star, other)) {
                    thread(canvas, star, other);
                }
            }
            stars.push(star);
        }
    }
}

fn taken(layout: &Layout) -> Vec<Rect> {
    let labels = layout.labels().map(|label| label.bounds());
    let orbs = layout.stops.iter().map(|stop| Rect::around(stop.centre, 2.0 * ORB_RADIUS));
    let arrows = layout.links.iter().flat_map(|link| link.route.array_windows()).map(|&[a, b]| Rect::spanning(a, b));
    let trail = layout.remainder.iter().map(|remainder| Rect::spanning(remainder.from, remainder.to));
    labels.chain(orbs).chain(arrows).chain(trail).map(|area| area.grown(8.0)).collect()
}

/// Drawn in short pieces, since the box round a whole diagonal is nearly all empty.
fn thread(canvas: &mut Canvas, from: Point, to: Point) {
    for piece in trace(&[from, to]).chunks(8) {
        if let [first, .., last] = *piece {
            canvas.line(first, last, 0.55, Ink::Star, 0.2);
        }
    }
}
