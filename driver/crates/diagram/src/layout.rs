//! Decides where everything goes. Nodes are orbs on a line that snakes down the picture, five a row, and zig-zags
//! between two bands in each. Names stand above the upper band and hang below the lower, so each has the width of one
//! and a half columns. Hop labels lie between the bands. Each row is as tall as its text, so nothing can overlap.

use crate::font::Font;
use crate::geometry::{Point, bend};
use crate::palette::Ink;
use crate::text::{Label, Size, legible};
use crate::{Diagram, Hop, Node};

#[cfg(test)]
mod tests;

pub const ORB_RADIUS: f32 = 17.0;

const MAX_NODES: usize = 14;
const PER_ROW: usize = 5;
/// Character limits for a name or file, for the title or the footer's target, and for a relation or confidence.
const MAX_NAME: usize = 600;
const MAX_HEADING: usize = 240;
const MAX_HOP_TEXT: usize = 48;

const MARGIN: f32 = 40.0;
/// The distance between neighbouring nodes, by how many share a row. Five stay under 1,568 pixels, past which
/// vision models scale a picture down.
const PITCH: [f32; PER_ROW] = [640.0, 440.0, 400.0, 350.0, 296.0];
/// How far from an orb's centre its hops and name begin.
const CLEARANCE: f32 = ORB_RADIUS + 9.0;
/// How far a hop's labels keep from its line, sideways and upwards.
const LABEL_INSET: f32 = 6.0;
const LABEL_LIFT: f32 = 8.0;
/// The least distance between a row's two bands.
const LEAST_DROP: f32 = 104.0;
const NAME_REACH: f32 = CLEARANCE + 4.0;
const NAME_GUTTER: f32 = 26.0;
const ROW_GAP: f32 = 28.0;
const TURN_RADIUS: f32 = 44.0;

pub struct Layout {
    pub width: f32,
    pub height: f32,
    pub title: Label,
    pub stops: Vec<Stop>,
    pub links: Vec<Link>,
    pub remainder: Option<Remainder>,
    pub footer: Label,
}

/// A node in its place.
pub struct Stop {
    pub centre: Point,
    pub ink: Ink,
    pub number: Label,
    pub name: Label,
    pub file: Label,
}

/// A hop in its place.
pub struct Link {
    /// From the arrow's tail to its tip.
    pub route: Vec<Point>,
    pub ink: Ink,
    pub is_hand_over: bool,
    pub relation: Label,
    pub confidence: Label,
}

/// The trail that stands for the nodes left out.
pub struct Remainder {
    pub from: Point,
    pub to: Point,
    pub count: Label,
}

impl Layout {
    /// Lays out the path, showing at most `budget` characters of its names and files.
    pub fn new(diagram: &Diagram, font: &Font, budget: usize) -> Self {
        let (nodes, hidden) = diagram.nodes.split_at(diagram.nodes.len().min(MAX_NODES));
        let hops = diagram.hops.get(..nodes.len().saturating_sub(1)).unwrap_or_default();
        let grid = Grid::new(nodes.len());
        let room = grid.width - 2.0 * MARGIN;
        let title = Label::new(&legible(&diagram.title, font, MAX_HEADING), room, Size::Title, Ink::Bright)
            .at(Point::new(MARGIN, 28.0));
        let (limit, shortened) = name_limit(nodes, font, budget);

        let captions: Vec<_> = hops.iter().map(|hop| grid.caption(hop, font)).collect();
        let mut stops: Vec<Stop> = Vec::new();
        let mut bottom = title.bounds().bottom;
        for (row, members) in nodes.chunks(PER_ROW).enumerate() {
            let first = row * PER_ROW;
            let names = members.iter().map(|node| grid.name(node, font, limit));
            let names: Vec<Name> = names.collect();
            let upper = bottom + ROW_GAP + NAME_REACH + names.iter().step_by(2).map(Name::height).fold(0.0, f32::max);
            // A slope's labels stand on its middle and stay under the upper names. A turn's hang beside its way down.
            let heights = captions.iter().skip(first).take(PER_ROW).map(Caption::height);
            let drop = heights.fold(LEAST_DROP, |drop, height| drop.max(2.0 * (height + LABEL_LIFT)));
            for (place, name) in names.into_iter().enumerate() {
                let ink = match first + place {
                    0 => Ink::Source,
                    index if index + 1 == diagram.nodes.len() => Ink::Target,
                    _ => Ink::Waypoint,
                };
                let is_upper = place.is_multiple_of(2);
                let stop = grid.stop(first + place, if is_upper { upper } else { upper + drop }, is_upper, ink, name);
                bottom = bottom.max(stop.file.bounds().bottom).max(stop.centre.y + CLEARANCE);
                stops.push(stop);
            }
        }
        let links = (captions.into_iter().zip(hops).zip(stops.array_windows()))
            .map(|((caption, hop), [from, to])| grid.link(from.centre, to.centre, caption, hop))
            .collect();
        let remainder = stops.last().filter(|_| !hidden.is_empty()).map(|last| grid.remainder(last, hidden.len()));
        let footer = Label::new(&footer(diagram, hidden, shortened, font), room, Size::Detail, Ink::Muted)
            .at(Point::new(MARGIN, bottom + ROW_GAP + 8.0));
        Self { width: grid.width, height: footer.bounds().bottom + 24.0, title, stops, links, remainder, footer }
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        let stops = self.stops.iter().flat_map(|stop| [&stop.number, &stop.name, &stop.file]);
        let links = self.links.iter().flat_map(|link| [&link.relation, &link.confidence]);
        let remainder = self.remainder.iter().map(|remainder| &remainder.count);
        [&self.title, &self.footer].into_iter().chain(stops).chain(links).chain(remainder)
    }
}

/// The longest that a name or file may be for all of them to fit the budget, and whether that cuts any.
fn name_limit(nodes: &[Node], font: &Font, budget: usize) -> (usize, bool) {
    // Measured with room to spare, so that a text past the limit still measures past it once shortened.
    let measure = |text: &String| legible(text, font, 2 * MAX_NAME).chars().count();
    let lengths: Vec<usize> = nodes.iter().flat_map(|node| [&node.name, &node.file]).map(measure).collect();
    let fits = |limit: &usize| lengths.iter().map(|length| length.min(limit)).sum::<usize>() <= budget;
    let limit = (1..=MAX_NAME).rev().find(fits).unwrap_or(1);
    (limit, lengths.iter().any(|&length| length > limit))
}

fn footer(diagram: &Diagram, hidden: &[Node], shortened: bool, font: &Font) -> String {
    let count = |n: usize, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
    let mut parts = vec![count(diagram.nodes.len(), "node"), count(diagram.hops.len(), "hop")];
    let guesses = diagram.hops.iter().filter(|hop| hop.confidence == "AMBIGUOUS").count();
    if guesses > 0 {
        parts.push(format!("{} guessed from a name alone", count(guesses, "dotted hop")));
    }
    if let Some(target) = hidden.last() {
        let target = legible(&target.name, font, MAX_HEADING);
        parts.push(format!("{} not shown, ending at {target}", count(hidden.len(), "more node")));
    }
    if shortened {
        parts.push("… marks text too long to show".to_owned());
    }
    parts.join(" · ")
}

/// A hop's two labels, wrapped but not yet placed.
struct Caption {
    relation: Label,
    confidence: Label,
}

impl Caption {
    fn height(&self) -> f32 {
        self.relation.height() + self.confidence.height()
    }

    fn width(&self) -> f32 {
        self.relation.width().max(self.confidence.width())
    }
}

/// A node's two labels, likewise.
struct Name {
    name: Label,
    file: Label,
}

impl Name {
    fn height(&self) -> f32 {
        self.name.height() + 3.0 + self.file.height()
    }
}

/// The columns that nodes stand in.
struct Grid {
    columns: usize,
    pitch: f32,
    width: f32,
}

impl Grid {
    fn new(nodes: usize) -> Self {
        let columns = nodes.clamp(1, PER_ROW);
        let pitch = PITCH[columns - 1];
        Self { columns, pitch, width: columns as f32 * pitch + 2.0 * MARGIN }
    }

    fn x(&self, index: usize) -> f32 {
        let (row, place) = (index / PER_ROW, index % PER_ROW);
        let column = if row.is_multiple_of(2) { place } else { PER_ROW - 1 - place };
        self.width / 2.0 + (column as f32 - (self.columns - 1) as f32 / 2.0) * self.pitch
    }

    fn name(&self, node: &Node, font: &Font, limit: usize) -> Name {
        let room = (1.5 * self.pitch).min(self.width - 2.0 * MARGIN) - NAME_GUTTER;
        Name {
            name: Label::new(&legible(&node.name, font, limit), room, Size::Name, Ink::Bright),
            file: Label::new(&legible(&node.file, font, limit), room, Size::Small, Ink::Muted),
        }
    }

    fn stop(&self, index: usize, y: f32, is_upper: bool, ink: Ink, labels: Name) -> Stop {
        let centre = Point::new(self.x(index), y);
        let number = Label::new(&(index + 1).to_string(), self.pitch, Size::Detail, Ink::Bright)
            .centred_under(centre.shifted(0.0, -Size::Detail.line_height() / 2.0));
        // A wide name in an outer column moves inwards, clear of the edge and of the turn.
        let least = MARGIN + (NAME_GUTTER + labels.name.width().max(labels.file.width())) / 2.0;
        let top = if is_upper { y - NAME_REACH - labels.height() } else { y + NAME_REACH };
        let top = Point::new(centre.x.min(self.width - least).max(least), top);
        let file = labels.file.centred_under(top.shifted(0.0, labels.name.height() + 3.0));
        Stop { centre, ink, number, name: labels.name.centred_under(top), file }
    }

    fn caption(&self, hop: &Hop, font: &Font) -> Caption {
        let room = self.pitch / 2.0 - 2.0 * LABEL_INSET;
        let relation = hop.through.as_ref().map_or(hop.relation.clone(), |through| format!("via {through}"));
        let ink = match hop.confidence.as_str() {
            "EXTRACTED" => Ink::Extracted,
            "INFERRED" => Ink::Inferred,
            _ => Ink::Ambiguous,
        };
        Caption {
            relation: Label::new(&legible(&relation, font, MAX_HOP_TEXT), room, Size::Detail, Ink::Bright),
            confidence: Label::new(&legible(&hop.confidence, font, MAX_HOP_TEXT), room, Size::Small, ink),
        }
    }

    fn link(&self, from: Point, to: Point, caption: Caption, hop: &Hop) -> Link {
        let (mut route, top) = if from.x == to.x {
            let route = self.turn(from, to);
            let outwards = (from.x - self.width / 2.0).signum();
            (route, from.shifted(outwards * (self.pitch - caption.width()) / 2.0 - outwards * LABEL_INSET, NAME_REACH))
        } else {
            let clear = CLEARANCE / from.distance(to);
            // Above the slope's lower half, nothing is drawn.
            let downhill = ((to.x - from.x) * (to.y - from.y)).signum();
            let aside = downhill * (LABEL_INSET + caption.width() / 2.0);
            let top = from.towards(to, 0.5).shifted(aside, -LABEL_LIFT - caption.height());
            (vec![from.towards(to, clear), to.towards(from, clear)], top)
        };
        if hop.reversed {
            route.reverse();
        }
        let relation = caption.relation.centred_under(top);
        let confidence = caption.confidence.centred_under(top.shifted(0.0, relation.height()));
        Link { route, ink: confidence.ink, is_hand_over: hop.through.is_some(), relation, confidence }
    }

    /// The way down to the next row, round the outside of the name between.
    fn turn(&self, from: Point, to: Point) -> Vec<Point> {
        let outwards = (from.x - self.width / 2.0).signum();
        let reach = outwards * (self.pitch / 2.0 + 8.0);
        let (upper, lower) = (from.shifted(reach, 0.0), to.shifted(reach, 0.0));
        let inset = -outwards * TURN_RADIUS;
        let mut route = vec![from.shifted(outwards * CLEARANCE, 0.0)];
        route.extend(bend(upper.shifted(inset, 0.0), upper, upper.shifted(0.0, TURN_RADIUS)));
        route.extend(bend(lower.shifted(0.0, -TURN_RADIUS), lower, lower.shifted(inset, 0.0)));
        route.push(to.shifted(outwards * CLEARANCE, 0.0));
        route
    }

    /// Fourteen nodes leave the last place of the third row free for this.
    fn remainder(&self, last: &Stop, hidden: usize) -> Remainder {
        let place = Point::new(self.x(MAX_NODES), last.centre.y);
        let count = Label::new(&format!("+{hidden} more"), self.pitch, Size::Name, Ink::Muted)
            .centred_under(place.shifted(0.0, -Size::Name.line_height() / 2.0));
        Remainder {
            from: last.centre.shifted(CLEARANCE, 0.0),
            to: place.shifted(-count.width() / 2.0 - 14.0, 0.0),
            count,
        }
    }
}
