//! Points and rectangles in pixels, with y growing downwards. Only arithmetic and square roots are used, since
//! those give the same result on every platform.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn shifted(self, right: f32, down: f32) -> Self {
        Self::new(self.x + right, self.y + down)
    }

    pub fn distance(self, other: Self) -> f32 {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        (dx * dx + dy * dy).sqrt()
    }

    /// The point that is `fraction` of the way to `other`.
    pub fn towards(self, other: Self, fraction: f32) -> Self {
        self.shifted((other.x - self.x) * fraction, (other.y - self.y) * fraction)
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> f32 {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let along = ((self.x - from.x) * dx + (self.y - from.y) * dy) / (dx * dx + dy * dy).max(f32::EPSILON);
        self.distance(from.towards(to, along.clamp(0.0, 1.0)))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn spanning(a: Point, b: Point) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    pub fn around(centre: Point, reach: f32) -> Self {
        Self::spanning(centre, centre).grown(reach)
    }

    pub fn grown(self, by: f32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }
}

/// Cuts a polyline into steps of about a pixel, so that a dash is a run of neighbouring points.
pub fn trace(route: &[Point]) -> Vec<Point> {
    let legs = route.array_windows().flat_map(|&[from, to]| {
        let steps = from.distance(to).round().max(1.0);
        (0..steps as u32).map(move |step| from.towards(to, step as f32 / steps))
    });
    legs.chain(route.last().copied()).collect()
}

/// A quadratic curve that rounds off `corner`.
pub fn bend(from: Point, corner: Point, to: Point) -> impl Iterator<Item = Point> {
    const STEPS: u8 = 12;
    (0..=STEPS).map(move |step| {
        let along = f32::from(step) / f32::from(STEPS);
        from.towards(corner, along).towards(corner.towards(to, along), along)
    })
}
