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
mod angular;
mod javascript;
mod js_clients;
mod pinia;
mod redux;
mod zustand;

// JavaScript on the server
mod bullmq;
mod express;
mod fastify;
mod file_routes;
mod nest;
mod node_events;
mod prisma;
mod typeorm;

// Ruby
mod rails;

// PHP
mod laravel;

// The JVM and .NET
mod aspnet;
mod dotnet_clients;
mod entity_framework;
mod mediatr;
mod spring;

// Go and Rust
mod actix;
mod axum;
mod go_clients;
mod go_routers;
mod rust_clients;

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
    &angular::Angular,
    &js_clients::Libraries,
    &js_clients::TestClients,
    &js_clients::Platform,
    &pinia::Pinia,
    &redux::Redux,
    &zustand::Zustand,

    // JavaScript on the server
    &bullmq::BullMq,
    &express::Express,
    &fastify::Fastify,
    &file_routes::Next,
    &file_routes::Nuxt,
    &file_routes::SvelteKit,
    &nest::Nest,
    &node_events::NodeEvents,
    &prisma::Prisma,
    &typeorm::TypeOrm,

    // Ruby
    &rails::Rails,

    // PHP
    &laravel::Laravel,

    // The JVM and .NET
    &spring::Spring,
    &aspnet::AspNet,
    &dotnet_clients::Clients,
    &entity_framework::EntityFramework,
    &mediatr::MediatR,

    // Go and Rust
    &actix::Actix,
    &axum::Axum,
    &go_clients::Clients,
    &go_routers::gorilla::Gorilla,
    &go_routers::groups::Groups,
    &go_routers::net_http::NetHttp,
    &rust_clients::Clients,
];
