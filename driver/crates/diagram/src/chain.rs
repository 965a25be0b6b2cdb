//! Paints the lit chain: a glowing orb for each node and an arrow for each hop. Confidence shows in a line's
//! pattern as well as its colour, so that it does not depend on telling colours apart. A hand-over's line is double.

use crate::canvas::{Canvas, coverage};
use crate::geometry::{Point, Rect, trace};
use crate::layout::{Layout, Link, ORB_RADIUS, Remainder, Stop};
use crate::palette::Ink;

const ORB_GLOW: f32 = 26.0;
const LINE_RADIUS: f32 = 1.5;
/// How far each line of a hand-over lies from the middle.
const RAIL_OFFSET: f32 = 3.5;
const LINE_GLOW: f32 = 9.0;
const HEAD_LENGTH: usize = 15;
const HEAD_HALF_WIDTH: f32 = 7.5;

pub fn paint(canvas: &mut Canvas, layout: &Layout) {
    layout.links.iter().for_each(|link| arrow(canvas, link));
    layout.stops.iter().for_each(|stop| orb(canvas, stop));
    layout.remainder.iter().for_each(|remainder| trail(canvas, remainder));
}

/// Light that falls from 1 at a shape's edge to 0 at `reach` outside it.
fn glow(outside: f32, reach: f32) -> f32 {
    let left = (1.0 - outside / reach).clamp(0.0, 1.0);
    left * left
}

fn orb(canvas: &mut Canvas, stop: &Stop) {
    canvas.fill(Rect::around(stop.centre, ORB_RADIUS + ORB_GLOW), stop.ink, |at| {
        let outside = at.distance(stop.centre) - ORB_RADIUS;
        let ring = coverage(outside.abs() - 1.4);
        ring.max(if outside < 0.0 { 0.16 + 0.25 * glow(-outside, 9.0) } else { 0.4 * glow(outside, ORB_GLOW) })
    });
}

fn arrow(canvas: &mut Canvas, link: &Link) {
    let points = trace(&link.route);
    // In short pieces, since the box round a whole slope is nearly all empty.
    for piece in points.chunks(12) {
        if let [from, .., to] = *piece {
            canvas.fill(Rect::spanning(from, to).grown(LINE_GLOW), link.ink, |at| {
                0.2 * glow(at.distance_to_segment(from, to), LINE_GLOW)
            });
        }
    }
    let (lit, period) = match link.ink {
        Ink::Extracted => (1, 1),
        Ink::Inferred => (9, 17),
        _ => (1, 9),
    };
    let rails: &[f32] = if link.is_hand_over { &[-RAIL_OFFSET, RAIL_OFFSET] } else { &[0.0] };
    let (shaft, head) = points.split_at(points.len().saturating_sub(HEAD_LENGTH));
    for (_, &[from, to]) in shaft.array_windows().enumerate().filter(|(step, _)| step % period < lit) {
        let length = from.distance(to).max(f32::EPSILON);
        for offset in rails {
            let (right, down) = ((from.y - to.y) * offset / length, (to.x - from.x) * offset / length);
            canvas.line(from.shifted(right, down), to.shifted(right, down), LINE_RADIUS, link.ink, 1.0);
        }
    }
    if let (Some(&base), Some(&tip)) = (shaft.last(), head.last()) {
        arrowhead(canvas, base, tip, link.ink);
    }
}

fn arrowhead(canvas: &mut Canvas, base: Point, tip: Point, ink: Ink) {
    let length = base.distance(tip);
    let (right, down) = ((tip.x - base.x) / length, (tip.y - base.y) / length);
    canvas.fill(Rect::spanning(base, tip).grown(HEAD_HALF_WIDTH), ink, |at| {
        let (dx, dy) = (tip.x - at.x, tip.y - at.y);
        let (behind_tip, aside) = (dx * right + dy * down, (dx * down - dy * right).abs());
        coverage((aside - behind_tip / length * HEAD_HALF_WIDTH).max(behind_tip - length))
    });
}

fn trail(canvas: &mut Canvas, remainder: &Remainder) {
    let points = trace(&[remainder.from, remainder.to]);
    for (step, &at) in points.iter().enumerate().step_by(14) {
        canvas.line(at, at, 2.0, Ink::Muted, 1.0 - 0.7 * step as f32 / points.len() as f32);
    }
}
