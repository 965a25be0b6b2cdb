//! The picture's colours: each ink fades into the night sky in a few shades. A byte a pixel and few shades are what
//! keep the PNG small and quick to compress.

const SKY: [u8; 3] = [10, 14, 28];
const SHADES: u8 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Star,
    Bright,
    Muted,
    Source,
    Waypoint,
    Target,
    Extracted,
    Inferred,
    Ambiguous,
}

/// In the order of [`Ink`].
const COLOURS: [[u8; 3]; 9] = [
    [88, 106, 160],
    [244, 247, 255],
    [152, 166, 200],
    [94, 234, 160],
    [140, 170, 255],
    [214, 150, 255],
    [86, 212, 245],
    [252, 196, 88],
    [255, 128, 140],
];

impl Ink {
    /// The palette index of this ink at a strength from 0 to 1. Index 0 is the sky.
    pub fn shade(self, strength: f32) -> u8 {
        match (strength.clamp(0.0, 1.0) * f32::from(SHADES) + 0.5) as u8 {
            0 => 0,
            shade => self as u8 * SHADES + shade,
        }
    }
}

/// The red, green and blue of every palette index.
pub fn colours() -> Vec<[u8; 3]> {
    let mix = |colour: [u8; 3], shade: u8| {
        std::array::from_fn(|channel| {
            let (ink, sky) = (u16::from(colour[channel]), u16::from(SKY[channel]));
            (sky + (ink - sky) * u16::from(shade) / u16::from(SHADES)) as u8
        })
    };
    let shades = COLOURS.into_iter().flat_map(|colour| (1..=SHADES).map(move |shade| mix(colour, shade)));
    std::iter::once(SKY).chain(shades).collect()
}
