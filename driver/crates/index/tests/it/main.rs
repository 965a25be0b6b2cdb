//! Builds real trees through the public API.

mod exports;
mod faults;
mod installed;
mod layout;
mod random_files;
mod reading;
mod repo;
mod reproducible;
mod updates;
