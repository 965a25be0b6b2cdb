//! Takes values out of manifests that are programs or XML, without a parser for either.

/// The lines of a script, without those that `comment` starts.
pub fn live_lines<'t>(text: &'t str, comment: &'static str) -> impl Iterator<Item = &'t str> {
    text.lines().map(str::trim).filter(move |line| !line.starts_with(comment))
}

/// The strings in some code: `a` and `b` for `gem "a", 'b'`.
pub fn strings(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (quote, rest) = code[code.find(['"', '\''])?..].split_at(1);
        let string;
        (string, code) = rest.split_once(quote)?;
        Some(string)
    })
}

/// The string that is given for the word `key`: `a` for `name = "a"`, `name: 'a'`, `:name => "a"` or `name("a")`.
pub fn string_for<'t>(code: &'t str, key: &str) -> Option<&'t str> {
    code.match_indices(key).find_map(|(at, _)| {
        let is_word = !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let value = code[at + key.len()..].trim_start_matches([' ', '\t', '=', ':', '>', '(']);
        (is_word && value.starts_with(['"', '\''])).then(|| strings(value).next())?
    })
}

pub fn without_xml_comments(xml: &str) -> String {
    xml.split("-->").filter_map(|part| part.split("<!--").next()).collect()
}

/// The attributes and the content of each element called `tag`.
pub fn elements<'t>(mut xml: &'t str, tag: &str) -> Vec<(&'t str, &'t str)> {
    let (start, end, mut found) = (format!("<{tag}"), format!("</{tag}>"), Vec::new());
    while let Some((attributes, rest)) = xml.split_once(&start).and_then(|(_, rest)| rest.split_once('>')) {
        xml = rest;
        if attributes.starts_with(|c: char| c.is_alphanumeric()) {
            continue;
        }
        let mut content = "";
        if !attributes.ends_with('/') {
            (content, xml) = rest.split_once(&end).unwrap_or((rest, ""));
        }
        found.push((attributes, content.trim()));
    }
    found
}

/// The content of the first element called `tag`.
pub fn element<'t>(xml: &'t str, tag: &str) -> Option<&'t str> {
    elements(xml, tag).first().map(|&(_, content)| content)
}
