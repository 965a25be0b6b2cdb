//! Renders diagrams and checks the decoded pixels.

mod limits;
mod picture;
mod pixels;
mod reply;
