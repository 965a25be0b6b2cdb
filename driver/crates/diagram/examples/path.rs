//! Draws the sample picture in the docs: `cargo run -p graphify-diagram --example path > docs/images/path.png`.

use std::io::Write;

use graphify_diagram::{Diagram, Hop, Node, render};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let node = |name: &str, file: &str| Node { name: name.into(), file: format!("src/flask/{file}") };
    let hop = |confidence: &str| Hop { relation: "calls".into(), confidence: confidence.into(), reversed: false };
    let diagram = Diagram {
        title: "Flask.wsgi_app → SessionInterface.save_session".into(),
        nodes: vec![
            node("Flask.wsgi_app", "app.py"),
            node("Flask.handle_exception", "app.py"),
            node("Flask.finalize_request", "app.py"),
            node("Flask.process_response", "app.py"),
            node("SessionInterface.save_session", "sessions.py"),
        ],
        hops: ["EXTRACTED", "EXTRACTED", "EXTRACTED", "INFERRED"].map(hop).into(),
    };
    Ok(std::io::stdout().write_all(&render(&diagram)?)?)
}
