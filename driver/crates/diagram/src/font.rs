//! The embedded monospaced font. Glyphs sit on whole pixels, so each is rasterised once and repeats exactly.

use std::collections::BTreeMap;

use ab_glyph::{Font as _, FontRef, ScaleFont as _, point};

use crate::DiagramError;
use crate::canvas::Canvas;
use crate::text::{self, Align, Label, Size};

/// A pixel of a glyph, relative to the top left of its cell.
struct Dot {
    x: i32,
    y: i32,
    strength: f32,
}

pub struct Font {
    face: FontRef<'static>,
    glyphs: BTreeMap<(char, Size), Vec<Dot>>,
}

impl Font {
    pub fn embedded() -> Result<Self, DiagramError> {
        let face = FontRef::try_from_slice(dejavu::sans_mono::regular()).map_err(|_| DiagramError::Font)?;
        Ok(Self { face, glyphs: BTreeMap::new() })
    }

    /// Whether a reader would see this character if it were drawn.
    pub fn shows(&self, character: char) -> bool {
        let printable = || character.escape_debug().len() == 1 || text::width(character) == 0;
        matches!(character, ' '..='~') || (self.face.glyph_id(character).0 != 0 && printable())
    }

    pub fn paint(&mut self, canvas: &mut Canvas, label: &Label) {
        let size = label.size;
        for (row, line) in label.lines.iter().enumerate() {
            let spare = label.width() - text::columns(line) as f32 * size.advance();
            let mut pen = label.origin.x + if label.align == Align::Centre { spare / 2.0 } else { 0.0 };
            let top = label.origin.y + row as f32 * size.line_height();
            for character in line.chars() {
                // An accent takes no column, so it lands on the letter before it.
                pen += text::width(character) as f32 * size.advance();
                let left = pen - size.advance();
                let dots = self.glyphs.entry((character, size));
                for dot in dots.or_insert_with(|| rasterise(&self.face, character, size)) {
                    canvas.light(left as i32 + dot.x, top as i32 + dot.y, label.ink, dot.strength);
                }
            }
        }
    }
}

fn rasterise(face: &FontRef, character: char, size: Size) -> Vec<Dot> {
    let scale = size.advance() / face.as_scaled(1.0).h_advance(face.glyph_id('0'));
    let baseline = (size.line_height() * 0.75).round();
    let glyph = face.glyph_id(character).with_scale_and_position(scale, point(0.0, baseline));
    let mut dots = Vec::new();
    if let Some(outline) = face.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, covered| {
            // Thin light strokes fade on a dark ground, so they are strengthened. Six steps look smooth and
            // compress far better than the palette's full range.
            let covered = covered.min(1.0);
            let strength = (covered * (1.6 - 0.6 * covered) * 6.0).round() / 6.0;
            if strength > 0.0 {
                dots.push(Dot { x: corner.x as i32 + x as i32, y: corner.y as i32 + y as i32, strength });
            }
        });
    }
    dots
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Glyphs sit on whole pixels, so this is every input the rasteriser can ever be given.
    #[test]
    fn every_glyph_rasterises_close_to_its_cell() {
        let font = Font::embedded().unwrap();
        for (_, character) in font.face.codepoint_ids() {
            for size in [Size::Small, Size::Detail, Size::Name, Size::Title] {
                let dots = rasterise(&font.face, character, size);
                let reach = 2 * size.line_height() as i32;
                assert!(dots.iter().all(|dot| dot.x.abs() < reach && dot.y.abs() < reach), "{character:?}");
                assert!(!character.is_ascii_graphic() || !dots.is_empty(), "{character:?}");
            }
        }
    }
}
