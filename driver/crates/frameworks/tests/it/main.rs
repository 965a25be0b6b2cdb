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
mod js_clients;
mod js_stores;

// JavaScript on the server
mod express;
mod fastify;
mod file_routes;
mod js_hand_overs;
mod js_orms;
mod nest;

// Ruby
mod rails;

// PHP
mod laravel;
mod laravel_routes;

// The JVM and .NET
mod aspnet;
mod spring;

// Go and Rust
mod go;
mod rust;
