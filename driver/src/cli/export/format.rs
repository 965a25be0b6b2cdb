//! How each export format spells a node and a link, so that the repo's text is never read as its syntax.

use std::io::{self, Write};

use graphify_index::{Confidence, Kind, Link, Node};

use crate::cli::text::harmless;

const GRAPHML_OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="kind" for="node" attr.name="kind" attr.type="string"/>
  <key id="source_file" for="node" attr.name="source_file" attr.type="string"/>
  <key id="start_line" for="node" attr.name="start_line" attr.type="int"/>
  <key id="end_line" for="node" attr.name="end_line" attr.type="int"/>
  <key id="community" for="node" attr.name="community" attr.type="int"/>
  <key id="relation" for="edge" attr.name="relation" attr.type="string"/>
  <key id="confidence" for="edge" attr.name="confidence" attr.type="string"/>
  <graph edgedefault="directed">
"#;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For networkx, Gephi and yEd
    Graphml,
    /// For Graphviz
    Dot,
    /// A flowchart, for Markdown
    Mermaid,
}

impl Format {
    pub fn opening(self) -> &'static str {
        match self {
            Self::Graphml => GRAPHML_OPENING,
            Self::Dot => "digraph graphify {\n  rankdir=LR;\n  node [shape=box];\n",
            Self::Mermaid => "flowchart LR\n",
        }
    }

    pub fn closing(self) -> &'static str {
        match self {
            Self::Graphml => "  </graph>\n</graphml>\n",
            Self::Dot => "}\n",
            Self::Mermaid => "",
        }
    }

    /// What links call the node, ready to be written.
    pub fn key(self, node: &Node, position: usize) -> String {
        match self {
            Self::Graphml => xml(&node.export_id()),
            Self::Dot | Self::Mermaid => format!("n{position}"),
        }
    }

    pub fn node(self, out: &mut impl Write, key: &str, node: &Node) -> io::Result<()> {
        match self {
            Self::Graphml => {
                write!(out, r#"    <node id="{key}">"#)?;
                data(out, "label", xml(&node.label()))?;
                data(out, "kind", node.kind.as_str())?;
                data(out, "source_file", xml(&node.path))?;
                data(out, "start_line", node.start_line)?;
                data(out, "end_line", node.end_line)?;
                if let Some(community) = node.community {
                    data(out, "community", community.0)?;
                }
                writeln!(out, "</node>")
            }
            Self::Dot => writeln!(out, r#"  {key} [label="{}"];"#, caption(node, dot, r"\n")),
            Self::Mermaid => writeln!(out, r#"  {key}["{}"]"#, caption(node, mermaid, "<br>")),
        }
    }

    pub fn link(self, out: &mut impl Write, source: &str, target: &str, link: Link) -> io::Result<()> {
        let relation = link.relation.as_str();
        let certain = link.confidence == Confidence::Extracted;
        match self {
            Self::Graphml => {
                write!(out, r#"    <edge source="{source}" target="{target}">"#)?;
                data(out, "relation", relation)?;
                data(out, "confidence", link.confidence.as_str())?;
                writeln!(out, "</edge>")
            }
            Self::Dot => {
                let style = if certain { "" } else { ", style=dashed" };
                writeln!(out, r#"  {source} -> {target} [label="{relation}"{style}];"#)
            }
            Self::Mermaid => writeln!(out, "  {source} {}|{relation}| {target}", if certain { "-->" } else { "-.->" }),
        }
    }
}

fn data(out: &mut impl Write, key: &str, value: impl std::fmt::Display) -> io::Result<()> {
    write!(out, r#"<data key="{key}">{value}</data>"#)
}

/// A file's path, or a definition's name above its place.
fn caption(node: &Node, escape: fn(&str) -> String, line_break: &str) -> String {
    let path = escape(&harmless(&node.path));
    if node.kind == Kind::File {
        return path;
    }
    format!("{}{line_break}{path}:{}", escape(&harmless(&node.qualified)), node.line)
}

/// XML cannot hold most control characters even as references. They take the `%` form, which keeps ids distinct.
fn xml(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for character in quick_xml::escape::escape(text).chars() {
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            spelled.extend(character.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            spelled.push(character);
        }
    }
    spelled
}

/// Graphviz expands backslash sequences and HTML entities in a label.
fn dot(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Mermaid reads HTML, Markdown, maths, icons and directives inside quotes, so punctuation becomes entity codes.
/// An underscore inside a word cannot mark emphasis, and is kept so that the source stays readable.
fn mermaid(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let inside_word = character == '_'
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric);
        if character.is_ascii_punctuation() && !matches!(character, '.' | '/' | '-') && !inside_word {
            spelled += &format!("#{};", u32::from(character));
        } else {
            spelled.push(character);
        }
    }
    spelled
}
