//! Spring Boot's `application.properties` and `application.yml`. Only the settings that are paths of URLs are kept.

use graphify_facts::{Builder, Extraction};
use yaml_rust2::parser::{Event, Parser};

pub fn is_settings(file: &str) -> bool {
    matches!(file, "application.properties" | "application.yml" | "application.yaml")
}

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    let mut settings = if path.ends_with(".properties") { properties(text) } else { yaml(text) };
    settings.retain(|(_, value)| value.starts_with(['/', '$']));
    b.manifest(&settings);
    b.finish_config()
}

fn properties(text: &str) -> Vec<(String, String)> {
    let settings = text.lines().filter(|line| !line.trim_start().starts_with(['#', '!']));
    let pairs = settings.filter_map(|line| line.split_once(['=', ':']));
    pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
}

/// The scalars of the first document, which is the default profile's, by their dotted keys.
///
/// Maven's `@name@` is no YAML, so what stands before an error still counts.
fn yaml(text: &str) -> Vec<(String, String)> {
    // The key that each open mapping is at. A sequence, and a mapping between two keys, has none.
    let mut keys: Vec<Option<String>> = Vec::new();
    let (mut parser, mut settings, mut sequences) = (Parser::new_from_str(text), Vec::new(), 0_usize);
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::DocumentEnd | Event::StreamEnd => break,
            Event::SequenceStart(..) => sequences += 1,
            Event::SequenceEnd if sequences > 1 => sequences -= 1,
            Event::SequenceEnd => {
                sequences = 0;
                keys.last_mut().map(Option::take);
            }
            _ if sequences > 0 => {}
            Event::MappingStart(..) => keys.push(None),
            Event::Scalar(text, ..) if let Some(key @ None) = keys.last_mut() => *key = Some(text),
            Event::Scalar(text, ..) => {
                settings.push((keys.iter().flatten().cloned().collect::<Vec<_>>().join("."), text));
                keys.last_mut().map(Option::take);
            }
            Event::MappingEnd | Event::Alias(_) => {
                keys.truncate(keys.len().saturating_sub(usize::from(event == Event::MappingEnd)));
                keys.last_mut().map(Option::take);
            }
            _ => {}
        }
    }
    settings
}
