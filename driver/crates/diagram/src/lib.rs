//! Draws a path through a code graph as a PNG: a lit chain over a dim constellation.
//!
//! [`render`] takes a [`Diagram`]. `layout` places its nodes, hops and labels, `sky` and `chain` paint them on a
//! `canvas` of palette indices, and the canvas is encoded. The crate runs inside the wasm plugin, so it uses no
//! clock, file or system randomness, and the same diagram always gives the same bytes.
//!
//! The embedded font is DejaVu Sans Mono. Its notice, `LICENSE-FONT`, must accompany any binary that links this crate.

mod canvas;
mod chain;
mod font;
mod found_path;
mod geometry;
mod layout;
mod palette;
mod sky;
mod text;

use canvas::Canvas;
use font::Font;
use layout::Layout;

/// A picture is always smaller than this.
const MAX_BYTES: usize = 150_000;

/// How many characters of names and files a picture may hold. Real paths fit the first; the others are for text
/// so varied that it does not compress.
const TEXT_BUDGETS: [usize; 3] = [4200, 1400, 280];

/// A path to draw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    /// The heading.
    pub title: String,
    /// The nodes from source to target. The first 14 are drawn and the footer accounts for the rest.
    pub nodes: Vec<Node>,
    /// `hops[i]` joins `nodes[i]` to `nodes[i + 1]`.
    pub hops: Vec<Hop>,
}

/// A symbol or file on the path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// The qualified name.
    pub name: String,
    /// Where it is defined.
    pub file: String,
}

/// The edge between two neighbouring nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hop {
    /// What the edge is, such as `calls`.
    pub relation: String,
    /// `EXTRACTED` (a solid line), `INFERRED` (dashed) or `AMBIGUOUS` (dotted, as is any other word).
    pub confidence: String,
    /// What carries a hand-over, such as `http`. Its line is double.
    pub through: Option<String>,
    /// The edge runs against the path, so its arrow points at the earlier node.
    pub reversed: bool,
}

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiagramError {
    #[error("cannot draw {nodes} nodes joined by {hops} hops: a path has one more node than it has hops")]
    NotAPath { nodes: usize, hops: usize },
    #[error("the picture does not fit in {MAX_BYTES} bytes: read the path from the text of the answer")]
    TooLarge,
    #[error("the embedded font is unreadable: rebuild graphify")]
    Font,
    #[error("the picture could not be encoded ({0}): read the path from the text of the answer")]
    Encoding(String),
}

/// Draws the diagram and returns a PNG of under 150 KB.
///
/// Any text is accepted. A character that is invisible or missing from the font is written as `\u{4e2d}`. Names and
/// files are wrapped and shown whole, up to 600 characters each and 4,200 together. Past that, or if the picture
/// would be too large, the longest lose their middle and the footer says so.
pub fn render(diagram: &Diagram) -> Result<Vec<u8>, DiagramError> {
    let (nodes, hops) = (diagram.nodes.len(), diagram.hops.len());
    if nodes != hops + 1 {
        return Err(DiagramError::NotAPath { nodes, hops });
    }
    let mut font = Font::embedded()?;
    for budget in TEXT_BUDGETS {
        let layout = Layout::new(diagram, &font, budget);
        let mut canvas = Canvas::new(layout.width, layout.height);
        sky::paint(&mut canvas, &layout);
        chain::paint(&mut canvas, &layout);
        layout.labels().for_each(|label| font.paint(&mut canvas, label));
        let png = canvas.encode().map_err(|error| DiagramError::Encoding(error.to_string()))?;
        if png.len() < MAX_BYTES {
            return Ok(png);
        }
    }
    Err(DiagramError::TooLarge)
}
