//! What the files that no front end reads are for, as far as their names and first bytes tell.

/// Text that names no definition: drawings, source maps and translations. Also large stores of data.
const DATA: &[&str] = &["bin", "db", "map", "onnx", "po", "pot", "sqlite", "sqlite3", "svg"];
const PROSE: &[&str] = &["adoc", "lock", "lockfile", "log", "markdown", "md", "org", "rd", "rdoc", "rst", "sum", "txt"];
/// The starts of such files' names, in lower case.
const PROSE_NAMES: &[&str] = &["authors", "changelog", "changes", "copying", "licence", "license", "news", "readme"];
const LOCK_ENDINGS: &[&str] = &["-lock.json", "-lock.yaml", ".lock.json", "shrinkwrap.json"];

fn name_and_extension(path: &str) -> (String, String) {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let extension = name.rsplit_once('.').unwrap_or_default().1.to_owned();
    (name, extension)
}

pub(super) fn is_data(path: &str) -> bool {
    DATA.contains(&name_and_extension(path).1.as_str())
}

pub(super) fn is_binary(text: &str) -> bool {
    text.bytes().take(8_000).any(|byte| byte == 0)
}

/// Whether a file is documentation or a lock file. `templates/welcome.txt` and `CMakeLists.txt` are neither.
pub(super) fn is_prose(path: &str) -> bool {
    let (name, extension) = name_and_extension(path);
    let is_template = path.split('/').any(|folder| matches!(folder, "templates" | "views"));
    let is_named_as_prose = PROSE.contains(&extension.as_str())
        || (extension.is_empty() && PROSE_NAMES.iter().any(|start| name.starts_with(start)))
        || LOCK_ENDINGS.iter().any(|ending| name.ends_with(ending));
    is_named_as_prose && !is_template && name != "cmakelists.txt"
}
