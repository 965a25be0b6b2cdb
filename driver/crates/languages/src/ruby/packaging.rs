//! The gem that a gemspec is, and those that it or a `Gemfile` requires.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::{file_name, stem};
use crate::shared::scraps::{live_lines, string_for};

pub const ECOSYSTEM: Ecosystem = Ecosystem { name: "gem", claims, read };

const REQUIRING: [&str; 4] = ["gem", "add_dependency", "add_runtime_dependency", "add_development_dependency"];

fn claims(path: &str) -> bool {
    path.ends_with(".gemspec") || matches!(file_name(path), "Gemfile" | "gems.rb")
}

fn read(path: &str, text: &str) -> Declared {
    let mut declared = Declared::default();
    if path.ends_with(".gemspec") {
        // `spec.name = "ledger"`. A name that is computed is the file's, by convention.
        let named =
            live_lines(text, "#").filter(|line| line.contains(".name")).find_map(|line| string_for(line, "name"));
        declared.provides.push(named.unwrap_or(stem(path)).to_owned());
    }
    for line in live_lines(text, "#") {
        let Some(gem) = REQUIRING.into_iter().find_map(|method| string_for(line, method)) else { continue };
        declared.requires.push(gem.to_owned());
        declared.paths.extend(string_for(line, "path").map(str::to_owned));
    }
    declared
}
