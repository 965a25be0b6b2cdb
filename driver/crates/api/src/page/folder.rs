//! The repos of a folder that are on, and what passes between them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Placed, Related};
use crate::wire::unmasked;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FolderMap {
    pub repos: Vec<RepoSize>,
    pub ties: Vec<RepoTie>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RepoSize {
    /// As in `GET repos`.
    #[serde(serialize_with = "unmasked")]
    pub path: String,
    pub files: u32,
    pub nodes: u32,
}

/// The references from one repo to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RepoTie {
    #[serde(serialize_with = "unmasked")]
    pub from: String,
    #[serde(serialize_with = "unmasked")]
    pub to: String,
    pub requests: u32,
    pub calls: u32,
    /// Imports, bases and other references.
    pub others: u32,
}

/// The references of one [`RepoTie`], each list with the product's first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Crossings {
    pub requests: Vec<Crossing>,
    pub calls: Vec<Crossing>,
    pub others: Vec<Crossing>,
    pub cut: CrossingsCut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CrossingsCut {
    pub requests: usize,
    pub calls: usize,
    pub others: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Crossing {
    pub source: Placed,
    pub link: Related,
}
