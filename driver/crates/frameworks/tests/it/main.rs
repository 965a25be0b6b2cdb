//! "These files give these routes and these calls", with the real front ends.

mod app;

// Python
mod flask;
mod matching;

// JavaScript in the browser

// JavaScript on the server

// Ruby

// PHP

// The JVM and .NET

// Go and Rust
