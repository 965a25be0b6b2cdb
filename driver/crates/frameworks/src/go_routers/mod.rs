//! Go's routers. They share net/http's handlers, so any of them can be served by any other.
//!
//! `registration` reads a call's router, path and method, `handlers` sees through middleware, and each other module
//! says how some libraries spell their routes.

pub mod gorilla;
pub mod groups;
mod handlers;
pub mod net_http;
mod registration;
