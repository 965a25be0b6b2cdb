//! Builds paths and decodes what they render to.

use std::io::Cursor;

use graphify_diagram::{Diagram, Hop, Node, render};

pub fn path(nodes: usize) -> Diagram {
    let node = |i| Node { name: format!("Service{i}.handle_request"), file: format!("src/services/service{i}.py") };
    let hop = Hop { relation: "calls".into(), confidence: "EXTRACTED".into(), ..Hop::default() };
    Diagram { title: "A path".into(), nodes: (0..nodes).map(node).collect(), hops: vec![hop; nodes.saturating_sub(1)] }
}

pub struct Picture {
    pub bytes: usize,
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn of(diagram: &Diagram) -> Self {
        let png = render(diagram).unwrap();
        let mut decoder = png::Decoder::new(Cursor::new(&png));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut rgb).unwrap().width as usize;
        Self { bytes: png.len(), width, pixels: rgb.as_chunks().0.to_vec() }
    }

    /// The x and y of each pixel of this colour.
    pub fn find(&self, colour: [u8; 3]) -> Vec<(usize, usize)> {
        let matching = self.pixels.iter().enumerate().filter(|(_, pixel)| **pixel == colour);
        matching.map(|(index, _)| (index % self.width, index / self.width)).collect()
    }
}
