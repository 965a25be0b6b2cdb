//! What the targets share whose input is a repo, in the form that the tests use: each file starts with a line `//- path`.

use std::collections::BTreeMap;
use std::thread;

/// What the driver's workers have.
const STACK_BYTES: usize = 256 << 20;
/// What gives meaning inside a URL pattern, a template, a macro or a configuration file.
const MARKS: &[&str] = &[
    "", "é", "\n", "{", "}", "{{", "<", ">", "(", ")", "[", "]", "*", "**", "?", ":", "/", "..", "\\", "$", "#", "##",
    "%", ",",
];

/// Runs `check` on the text of each file by its path.
pub fn with_files(repo: &[u8], check: fn(&BTreeMap<&str, &str>)) {
    let repo = String::from_utf8_lossy(repo);
    let files = repo.split("//- ").filter_map(|file| file.split_once('\n')).collect();
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    thread::scope(|scope| drop(worker.spawn_scoped(scope, || check(&files)).unwrap()));
}

/// Changing bytes mostly makes syntax errors. Exchanging whole words also makes valid code that nobody would write, such
/// as a class that extends itself.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut tokens: Vec<&[u8]> = data[..size].chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let words: Vec<usize> = (0..tokens.len()).filter(|&token| is_word(&tokens[token][0])).collect();
    if words.is_empty() || rng.u8(..3) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    for _ in 0..rng.u8(1..8) {
        let [to, from] = [(); 2].map(|()| words[rng.usize(..words.len())]);
        match rng.u8(..4) {
            0 => *rng.choice(&mut tokens).unwrap() = rng.choice(MARKS).unwrap().as_bytes(),
            _ => tokens[to] = tokens[from],
        }
    }
    let mutated = tokens.concat();
    let size = mutated.len().min(max_size);
    data[..size].copy_from_slice(&mutated[..size]);
    size
}
