//! pnpm-workspace.yaml.

use super::Package;
use graphify_facts::Builder;
use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};

pub(super) fn read(out: &mut Builder<'_>, text: &str) -> Option<Package> {
    let members = members(text).inspect_err(|error| {
        super::broken(out, text, error.marker().line(), &format!("YAML: {}", error.info()));
    });
    Some(Package { members: members.ok()?, ..Package::default() })
}

/// The items of the top-level `packages`. This reads events, since a loaded document copies what each alias names, and
/// a few lines of aliases can fill any memory.
fn members(text: &str) -> Result<Vec<String>, ScanError> {
    let mut parser = Parser::new_from_str(text);
    let (mut members, mut depth, mut is_key, mut is_wanted) = (Vec::new(), 0_usize, true, false);
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(members),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                depth += 1;
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => depth = depth.saturating_sub(1),
            Event::Scalar(key, ..) if depth == 1 && is_key => is_wanted = key == "packages",
            Event::Scalar(pattern, ..) if depth == 2 && is_wanted => members.push(pattern),
            _ => {}
        }
        // A key or a value of the top-level mapping has ended.
        is_key ^= depth == 1;
    }
}
