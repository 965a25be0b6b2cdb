//! The functions that run although no code names them.

/// What a program, a shared library or a fuzzer starts with.
const STARTS: [&str; 9] =
    ["main", "wmain", "_tmain", "WinMain", "wWinMain", "DllMain", "_start", "JNI_OnLoad", "JNI_OnUnload"];
/// How the names start that another runtime looks for in a shared library: `luaopen_lfs`, `PyInit_spam`.
const LOADED: [&str; 6] = ["luaopen_", "PyInit_", "Java_", "Init_", "R_init_", "LLVMFuzzer"];
/// The attributes that have a loader or a linker keep a definition: `__attribute__((constructor))`.
const KEEPING: [&str; 7] = ["constructor", "destructor", "used", "section", "interrupt", "dllexport", "visibility"];

/// Whether a runtime calls a global function of this name.
pub fn is_called_by_name(name: &str) -> bool {
    STARTS.contains(&name) || LOADED.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether the text of a definition, up to its body or value, has an attribute that hands it to a loader.
pub fn is_kept(head: &str) -> bool {
    let mut attributes =
        ["__attribute__", "__declspec", "[["].iter().filter_map(|mark| Some(&head[head.find(mark)?..]));
    attributes.any(|text| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_').map(|word| word.trim_matches('_'));
        !text.contains("\"hidden\"") && words.any(|word| KEEPING.contains(&word))
    })
}
