//! The language of a script without an extension, from the interpreter that its first line names.

/// The usual extension of the script's language: `py` for `#!/usr/bin/env -S python3.12 -u`.
pub(crate) fn extension(text: &str) -> Option<&'static str> {
    let line = text.lines().next()?.strip_prefix("#!")?;
    let mut programs = line.split_whitespace().filter(|word| !word.starts_with('-') && !word.contains('='));
    let is_launcher = |program: &str| matches!(program, "env" | "npx" | "bundle" | "exec");
    let interpreter = programs.find_map(|word| word.rsplit('/').next().filter(|program| !is_launcher(program)))?;
    Some(match interpreter.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.') {
        "python" | "pypy" | "uv" => "py",
        "node" | "nodejs" | "zx" => "js",
        "bun" | "deno" | "ts-node" | "tsx" => "ts",
        "ruby" | "jruby" => "rb",
        "php" => "php",
        "lua" | "luajit" => "lua",
        "Rscript" => "r",
        "swift" => "swift",
        "dart" => "dart",
        _ => return None,
    })
}
