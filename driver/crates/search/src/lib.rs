//! Finds definitions by their words and their meaning, and keeps what a language model says of them.
//!
//! [`Search::run`] ranks a graph's definitions for a plain question, from an index of their words. With a [`Model`]
//! installed, it re-ranks the best of them by meaning. An [`Endpoint`] makes the deep build, whose [`Summaries`] are
//! searched and shown from then on.
//!
//! Only [`Model::install`] and [`Endpoint::describe`] use the network, and no query calls either. This crate knows no
//! language and no SQL, and nothing that it learns becomes an edge.

mod deep;
mod http;
mod meaning;
mod summaries;
mod words;

pub use deep::{DeepError, Endpoint};
pub use meaning::{Model, ModelError, Reranking};
pub use summaries::{SUMMARIES, Summaries, write_orientation};
pub use words::{MOST_WORDS, Matches, Search, split_words, warm};
