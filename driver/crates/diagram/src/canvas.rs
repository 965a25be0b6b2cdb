//! An indexed-colour image. Everything drawn is light on dark, so the brighter of two colours wins a pixel and no
//! blending is needed. Drawing outside the image is clipped.

use crate::geometry::{Point, Rect};
use crate::palette::{self, Ink};

pub struct Canvas {
    width: u32,
    height: u32,
    pixels: Vec<u8>,
    brightness: [u16; 256],
}

impl Canvas {
    pub fn new(width: f32, height: f32) -> Self {
        let (width, height) = (width as u32, height as u32);
        let mut brightness = [0; 256];
        for (sum, colour) in brightness.iter_mut().zip(palette::colours()) {
            *sum = colour.into_iter().map(u16::from).sum();
        }
        Self { width, height, pixels: vec![0; width as usize * height as usize], brightness }
    }

    pub fn light(&mut self, x: i32, y: i32, ink: Ink, strength: f32) {
        let (Ok(x), Ok(y)) = (u32::try_from(x), u32::try_from(y)) else { return };
        let shade = ink.shade(strength);
        if x < self.width
            && let Some(pixel) = self.pixels.get_mut(y as usize * self.width as usize + x as usize)
            && self.brightness[usize::from(shade)] > self.brightness[usize::from(*pixel)]
        {
            *pixel = shade;
        }
    }

    /// Lights each pixel of `area` by the strength at its centre.
    pub fn fill(&mut self, area: Rect, ink: Ink, strength: impl Fn(Point) -> f32) {
        for y in area.top as i32..=area.bottom as i32 {
            for x in area.left as i32..=area.right as i32 {
                self.light(x, y, ink, strength(Point::new(x as f32 + 0.5, y as f32 + 0.5)));
            }
        }
    }

    /// A line with round ends, which is a disc when they coincide.
    pub fn line(&mut self, from: Point, to: Point, radius: f32, ink: Ink, strength: f32) {
        self.fill(Rect::spanning(from, to).grown(radius + 1.0), ink, |at| {
            strength * coverage(at.distance_to_segment(from, to) - radius)
        });
    }

    pub fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette::colours().into_flattened());
        encoder.set_deflate_compression(png::DeflateCompression::Level(5));
        // Differences between palette indices mean nothing, and would hide repeated glyphs from the compressor.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// How much of a pixel a shape covers, given how far outside its edge the pixel's centre is.
pub fn coverage(outside: f32) -> f32 {
    (0.5 - outside).clamp(0.0, 1.0)
}
