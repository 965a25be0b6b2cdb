//! "These files give these edges", for every language, through the real parsers and the real resolver.

mod repo;
mod staleness;

mod c;
mod components;
mod cpp;
mod csharp;
mod dart;
mod doubts;
mod go;
mod java;
mod jvm;
mod kotlin;
mod lua;
mod php;
mod pytest;
mod python;
mod r;
mod ruby;
mod rust;
mod scala;
mod swift;
mod typescript;
