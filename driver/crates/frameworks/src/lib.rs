//! What frameworks connect: routes and requests, models, events, jobs and injection.
//!
//! A framework is one folder and one row of [`FRAMEWORKS`]. Its rules look at resolved calls and definitions, and emit
//! edges and ports. [`join`] then puts the ports of all files together: it composes each route's URL from the routers
//! above it, and leads each request to its route. This crate knows no parser and no database.

mod join;
mod shared;
mod templates;

// Python
mod celery;
mod dataclasses;
mod django;
mod fastapi;
mod flask;
mod python_clients;
mod sqlalchemy;

// JavaScript in the browser

// JavaScript on the server

// Ruby

// PHP

// The JVM and .NET

// Go and Rust
mod go_clients;
mod go_routers;

pub use join::matching::RouteTable;
pub use join::{FilePorts, join, join_repos};

use graphify_resolve::Framework;

#[rustfmt::skip]
pub const FRAMEWORKS: &[&dyn Framework] = &[
    &templates::Templates,
    &templates::PythonTemplates,
    &templates::GoTemplates,

    // Python
    &celery::Celery,
    &dataclasses::Dataclasses,
    &django::Django,
    &fastapi::FastApi,
    &flask::Flask,
    &python_clients::Clients,
    &python_clients::Texts,
    &sqlalchemy::SqlAlchemy,

    // JavaScript in the browser

    // JavaScript on the server

    // Ruby

    // PHP

    // The JVM and .NET

    // Go and Rust
    &go_clients::Clients,
    &go_routers::gorilla::Gorilla,
    &go_routers::groups::Groups,
    &go_routers::net_http::NetHttp,
];
