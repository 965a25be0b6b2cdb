//! "These files give these routes and these calls", with the real front ends.

mod app;

// Python
mod celery;
mod django;
mod fastapi;
mod flask;
mod matching;
mod sqlalchemy;
mod templates;

// JavaScript in the browser

// JavaScript on the server

// Ruby

// PHP

// The JVM and .NET

// Go and Rust
mod go;
