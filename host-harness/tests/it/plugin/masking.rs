//! Operators' values are masked in repo text, and spoil nothing else.

use serde_json::{Value, json};

use super::{assert_says, built, column};
use crate::fixture::Fixture;

const APP: &str = "def main():\n    return basic_mode()\n\n\ndef basic_mode():\n    return production(8080, 'true')\n\n\n\
                   def production(port, flag):\n    return 'zq81-host-key'\n";

#[test]
fn a_mask_costs_only_the_text_that_it_covers() {
    let fixture = built(&[("app.py", APP)]);
    let ask = || fixture.call("graphify_path", json!({"source": "main", "target": "app.py:9"}));
    let plain = ask();
    fixture.set_awkward_variables();
    for (name, value) in [("FIELD", "source"), ("RELATION", "calls"), ("CONFIDENCE", "EXTRACTED"), ("KIND", "function")]
    {
        fixture.host.set_variable(name, value);
    }
    let masked = ask();
    assert_eq!((&masked.value["found"], &masked.value["hops"]), (&json!(true), &json!(2)));
    assert_eq!(masked.value["source"], "main()");
    let steps = &masked.value["steps"];
    assert_eq!(column(steps, "symbol"), json!(["********", "********"]));
    assert_eq!(column(steps, "relation"), json!(["calls", "calls"]));
    assert_eq!(column(steps, "confidence"), json!(["EXTRACTED", "EXTRACTED"]));
    assert_eq!(steps[1]["code"], "return ********(********, '********')");
    assert_ne!(masked.image.unwrap(), plain.image.unwrap(), "the picture shows the masked names");

    let source = fixture.call("graphify_explain", json!({"label": "app.py:9", "source": true})).value;
    assert_eq!(source["kind"], "function");
    assert_says(&source["source"], "return '********'");

    let graph = fixture.get("graph").1;
    let mut ids: Vec<_> = column(&graph["nodes"], "id").as_array().unwrap().iter().map(ToString::to_string).collect();
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 4, "{graph}");
}

#[test]
fn a_long_line_is_cut_only_after_it_has_been_masked() {
    // Wherever a line is cut, one of these keys lies across the cut.
    let keys = "zq81-host-key,".repeat(100);
    let callers: String = (0..14).map(|n| format!("def c{n}():\n    leaf('{}{keys}')\n", " ".repeat(n))).collect();
    let fixture = built(&[("app.py", &format!("def leaf(keys):\n    pass\n{callers}{}", "x = 1\n".repeat(2000)))]);
    let leaf = fixture.explain("leaf");
    assert_says(&leaf["callers"][0]["code"], "…");
    assert!(!leaf.to_string().contains("zq"), "{leaf}");
}

#[test]
fn a_repo_named_like_a_secret_keeps_its_switch_and_our_messages_stay_whole() {
    let fixture = Fixture::new(&[("production/app.py", APP), ("production/.git/HEAD", "")]);
    fixture.set_awkward_variables();
    fixture.host.set_variable("TOOL", "graphify");
    fixture.host.set_variable("VERSION", env!("CARGO_PKG_VERSION"));
    assert_eq!(fixture.get("status").1["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(fixture.row("production")["name"], "production");
    fixture.enable("production");
    let early = fixture.call("graphify_explain", json!({"repo": "production", "label": "main"})).value;
    assert_says(&early["next_step"], "graphify_build");
    let summary = fixture.build("production");
    assert_eq!((&summary["repo"], &summary["nodes"]), (&json!("production"), &json!(4)));
    assert_eq!(fixture.row("production")["enabled"], true);
}

const KEY: &str = "-----BEGIN DEMO-----\nAAAAmadeUpOne\nBBBBmadeUpTwo\n-----END DEMO-----";

/// The lines that a pattern finds, as `[line, code]`, and the whole reply.
fn search(fixture: &Fixture, pattern: &str) -> (Value, Value) {
    let reply = fixture.call("graphify_find", json!({"query": pattern, "mode": "regex"})).value;
    let results = reply["results"].as_array().unwrap_or_else(|| panic!("{reply}"));
    let lines = results.iter().flat_map(|result| result["lines"].as_array().unwrap());
    (lines.map(|line| json!([line["line"], line["code"]])).collect(), reply)
}

#[test]
fn no_line_of_a_value_of_several_lines_is_shown() {
    let source =
        format!("def use(key):\n    pass\ndef sign(key=\"\"\"{KEY}\"\"\"):\n    use(\"\"\"{KEY}\"\"\")\nLAST = 1\n");
    let fixture = built(&[("app.py", &source), ("crlf.py", &format!("A = '''{KEY}'''\n").replace('\n', "\r\n"))]);
    fixture.host.set_variable("KEY", KEY);
    let (lines, everything) = search(&fixture, ".");
    for line in [json!([7, "use(\"\"\"********"]), json!([10, "********\"\"\")"]), json!([11, "LAST = 1"])] {
        assert!(lines.as_array().unwrap().contains(&line), "{line} is not in {lines}");
    }
    for reply in [
        everything,
        fixture.explain("use"),
        fixture.call("graphify_explain", json!({"label": "sign", "source": true})).value,
        fixture.call("graphify_path", json!({"source": "sign", "target": "use"})).value,
        fixture.call("graphify_map", json!({"path": "app.py"})).value,
        fixture.call("graphify_find", json!({"query": "sign", "mode": "name"})).value,
    ] {
        let text = reply.to_string();
        assert!(reply["found"] == true && !text.contains("madeUp") && !text.contains("DEMO"), "{text}");
    }
}

#[test]
fn a_right_guess_is_answered_as_a_wrong_one() {
    let padding = "x = 1\n".repeat(300);
    let source = format!("TOKEN = 'zq81-host-key'\nKEY = '''{KEY}'''\n# **********\n{padding}");
    let fixture = built(&[("app.py", &source)]);
    fixture.host.set_variable("KEY", KEY);
    for pattern in ["GUESS", r"= '(GUESS|\*)", r"TOKEN = '\B|GUESS", "TOKEN = '$|GUESS", "TOKEN|GUESS", "GUESS|x = 1"] {
        let wrong = search(&fixture, &pattern.replace("GUESS", "zq9")).1;
        for right in ["zq8", "AAAAm", "BEGIN D"] {
            assert_eq!(search(&fixture, &pattern.replace("GUESS", right)).1, wrong, "{pattern} with {right}");
        }
    }
    assert_eq!(search(&fixture, "^TOKEN = '").0, json!([[1, "TOKEN = '********'"]]));
    assert_eq!(search(&fixture, r"\*{9}").0, json!([[6, "# **********"]]));
}

#[test]
fn a_search_goes_on_past_masked_matches_and_past_the_cap_on_output() {
    let fixture = built(&[("a.py", &"A = 'zq81-host-key'\n".repeat(150))]);
    let prose = format!("# {}\n", "- ".repeat(500)).repeat(30);
    (0..20).for_each(|number| fixture.write(&format!("b{number}.py"), format!("{prose}zq = {number}\n{prose}")));
    fixture.build(".");
    let (lines, reply) = search(&fixture, "zq");
    assert_eq!(
        (lines.as_array().unwrap().len(), &lines[0], &reply["omitted"]),
        (20, &json!([31, "zq = 0"]), &Value::Null)
    );
}
