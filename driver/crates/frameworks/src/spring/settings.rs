//! The settings of the Spring Boot module that a file belongs to.

use crate::shared::url_syntax::below;
use graphify_resolve::{Evaluator, HOLE, Unit};

pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn of<'a>(ev: &Evaluator<'a>, unit: &Unit<'a>) -> Self {
        let module =
            ["src/main/", "src/test/"].iter().find_map(|sources| unit.path.rsplit_once(sources)).map_or("", |it| it.0);
        let read = |format| {
            ev.files.manifest::<Vec<(String, String)>>(
                ev.files.file(&format!("{module}src/main/resources/application.{format}"))?,
            )
        };
        Self(["properties", "yml", "yaml"].into_iter().filter_map(read).flatten().collect())
    }

    /// `context-path` and `contextPath` are one key.
    fn get(&self, key: &str) -> Option<&str> {
        let relaxed = |key: &str| key.replace(['-', '_'], "").to_lowercase();
        self.0.iter().find(|(other, _)| relaxed(other) == relaxed(key)).map(|(_, value)| value.as_str())
    }

    /// What goes before every route.
    pub fn context_path(&self) -> String {
        let keys = ["server.servlet.context-path", "spring.mvc.servlet.path", "spring.webflux.base-path"];
        let parts = keys.into_iter().filter_map(|key| self.get(key)).map(|path| filled(path, |_| None));
        parts.fold(String::new(), |path, part| below(&path, part.trim_end_matches('/')))
    }

    /// `text` with each `${key}` and `${key:default}` replaced.
    pub fn fill(&self, text: &str) -> String {
        filled(text, |key| self.get(key).map(|value| filled(value, |_| None)))
    }
}

fn filled(text: &str, setting: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (placeholder, rest) = part.split_once('}').unwrap_or((part, ""));
        let (key, default) =
            placeholder.split_once(':').map_or((placeholder, None), |(key, it)| (key, Some(it.to_owned())));
        text + &setting(key).or(default).unwrap_or_else(|| HOLE.into()) + rest
    })
}
