//! Turns any string into a [`Label`]: spells out what the font cannot show, shortens what is past a limit, and wraps
//! the rest where a programmer would break a name.

use crate::font::Font;
use crate::geometry::{Point, Rect};
use crate::palette::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Small,
    Detail,
    Name,
    Title,
}

impl Size {
    /// The width of a column in pixels.
    pub fn advance(self) -> f32 {
        match self {
            Self::Small => 7.0,
            Self::Detail => 8.0,
            Self::Name => 10.0,
            Self::Title => 13.0,
        }
    }

    pub fn line_height(self) -> f32 {
        self.advance() * 2.0 + 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
}

/// A block of wrapped text.
#[derive(Debug)]
pub struct Label {
    pub lines: Vec<String>,
    /// The top left corner.
    pub origin: Point,
    pub align: Align,
    pub size: Size,
    pub ink: Ink,
}

impl Label {
    /// Wraps text that the font can show to `room` pixels.
    pub fn new(text: &str, room: f32, size: Size, ink: Ink) -> Self {
        let lines = wrap(text, (room / size.advance()) as usize);
        Self { lines, origin: Point::new(0.0, 0.0), align: Align::Left, size, ink }
    }

    pub fn at(self, origin: Point) -> Self {
        Self { origin, ..self }
    }

    /// Hangs the label from the middle of its top edge.
    pub fn centred_under(self, anchor: Point) -> Self {
        Self { origin: anchor.shifted(-self.width() / 2.0, 0.0), align: Align::Centre, ..self }
    }

    pub fn width(&self) -> f32 {
        self.lines.iter().map(|line| columns(line)).max().unwrap_or(0) as f32 * self.size.advance()
    }

    pub fn height(&self) -> f32 {
        self.lines.len() as f32 * self.size.line_height()
    }

    pub fn bounds(&self) -> Rect {
        Rect::spanning(self.origin, self.origin.shifted(self.width(), self.height()))
    }
}

/// The columns a character takes: none for a combining accent, which is how macOS often spells file names.
pub fn width(character: char) -> usize {
    usize::from(!matches!(character, '\u{300}'..='\u{36f}'))
}

pub fn columns(line: &str) -> usize {
    line.chars().map(width).sum()
}

/// The text in at most `limit` characters that the font can show. A longer one loses its middle, since both ends
/// of a name or path tell it from others. The work done depends on the limit, not on the text's length.
pub fn legible(text: &str, font: &Font, limit: usize) -> String {
    let spell = |character: char| match character {
        _ if font.shows(character) => character.to_string(),
        _ => character.escape_default().to_string(),
    };
    let whole = leading(text.chars().map(spell), limit);
    if text.chars().nth(whole.len()).is_none() {
        return whole.concat();
    }
    let half = limit.saturating_sub(1) / 2;
    let mut tail = leading(text.chars().rev().map(spell), half);
    tail.reverse();
    format!("{}…{}", leading(whole.into_iter(), half).concat(), tail.concat())
}

/// As many pieces as fit in `limit` characters.
fn leading(pieces: impl Iterator<Item = String>, limit: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |piece: &String| {
        used += piece.chars().count();
        used <= limit
    };
    pieces.take_while(fits).collect()
}

fn wrap(text: &str, room: usize) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let mut rest = characters.as_slice();
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let (line, after) = rest.split_at(line_length(rest, room));
        lines.push(line.iter().collect());
        rest = after;
    }
    lines
}

/// How many characters go on the next line: at least one, and up to the best break that leaves no stub.
fn line_length(text: &[char], room: usize) -> usize {
    let mut used = 0;
    let mut best = (Break::Anywhere, 1);
    for (index, &[before, after]) in text.array_windows().enumerate() {
        used += width(before);
        let quality = if used * 4 > room { Break::between(before, after) } else { Break::Anywhere };
        if width(after) > 0 {
            best = best.max((quality, index + 1));
        }
        if used + width(after) > room {
            return best.1;
        }
    }
    text.len()
}

/// Places to end a line, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Break {
    Anywhere,
    Word,
    Segment,
    Folder,
    Space,
}

impl Break {
    fn between(before: char, after: char) -> Self {
        match before {
            ' ' => Self::Space,
            '/' => Self::Folder,
            '.' | ':' | '#' if after != before => Self::Segment,
            '_' | '-' | ',' if after != before => Self::Word,
            _ if after == '\\' || (before.is_lowercase() && after.is_uppercase()) => Self::Word,
            _ => Self::Anywhere,
        }
    }
}
