//! The harness behaves as Peckboard does. Probe plugins ask the questions, so none of this needs graphify's own.

mod data;
mod exec;
mod hooks;
mod loading;
