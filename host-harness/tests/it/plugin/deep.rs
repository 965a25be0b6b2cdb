//! Deep builds and the embedding model, which are the operator's to allow and to install.

#[expect(dead_code, reason = "the driver's tests use the rest")]
#[path = "../../../../driver/tests/it/provider.rs"]
mod provider;

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::{APP, assert_says, built};
use crate::fixture::Fixture;
use provider::{KEY, Provider, Request, response, silence};

fn connected(provider: &Provider) -> Fixture {
    let fixture = built(APP);
    provider.variables().iter().for_each(|(name, value)| fixture.host.set_variable(name, value));
    fixture
}

impl Fixture {
    fn allow_deep_builds(&self, allowed: bool) {
        self.host.set_setting("allow_deep_build", json!(allowed)).unwrap();
    }

    fn poll(&self, route: &str, is_done: impl Fn(&Value) -> bool) -> Value {
        let look = |_| {
            sleep(Duration::from_millis(50));
            self.get(route).1
        };
        (0..2000).map(look).find(is_done).expect("the job never ended")
    }
}

#[test]
fn a_deep_build_needs_the_setting_and_an_estimate_does_not() {
    let provider = Provider::new(Request::answer);
    let fixture = connected(&provider);
    assert_says(&fixture.call("graphify_build", json!({"deep": true})).value["error"], "allow_deep_build");
    assert_says(&fixture.post("deep", json!({"action": "start"})).1["error"], "allow_deep_build");
    fixture.post("deep", json!({"action": "estimate"}));
    let status = fixture.poll("deep", |status| status["estimating"] == false);
    assert_eq!((&status["allowed"], &status["estimate"]["requests"]), (&json!(false), &json!(3)), "{status}");
    assert!(provider.requests().is_empty());

    fixture.allow_deep_builds(true);
    fixture.post("deep", json!({"action": "start"}));
    let status = fixture.poll("deep", |status| status["running"].is_null());
    assert_eq!((&status["last"]["written"], &status["estimate"]), (&json!(6), &Value::Null), "{status}");
    assert!(!status.to_string().contains(KEY));
}

#[test]
fn an_agent_gets_summaries_through_the_mask() {
    let provider = Provider::new(|request| request.answer_with(|_| "Reads the production settings.".to_owned()));
    let fixture = connected(&provider);
    fixture.allow_deep_builds(true);
    fixture.set_awkward_variables();
    let mut replies = (0..600).map(|_| fixture.call("graphify_build", json!({"deep": true})).value);
    assert_eq!(replies.find(|reply| reply["building"] != true).unwrap()["deep"]["written"], 6);
    assert_eq!(fixture.explain("load")["model_summary"]["text"], "Reads the ******** settings.");
}

#[test]
fn a_deep_build_holds_up_no_other_and_stops_with_its_switch_its_setting_or_its_button() {
    let provider = Provider::new(|_| silence());
    let fixture = connected(&provider);
    let stops: [&dyn Fn(); 3] = [
        &|| drop([false, true].map(|enabled| fixture.switch("repo", ".", enabled))),
        &|| fixture.allow_deep_builds(false),
        &|| drop(fixture.post("deep", json!({"action": "stop"}))),
    ];
    for (stop, round) in stops.into_iter().zip(1..) {
        fixture.allow_deep_builds(true);
        fixture.post("deep", json!({"action": "start"}));
        provider.await_requests(round);
        fixture.poll("deep", |status| status["running"]["phase"] == "summarizing");
        assert_eq!(fixture.build(".")["files"], 2);
        stop();
        assert_eq!(fixture.poll("deep", |status| status["running"].is_null())["error"], Value::Null);
    }
    assert_eq!(provider.requests().len(), 3);
}

#[test]
fn the_model_is_downloaded_in_the_background_and_a_failure_is_shown() {
    let (fixture, hub) = (Fixture::new(APP), Provider::new(|_| response(200, "", "not the model")));
    fixture.host.set_variable("XDG_CACHE_HOME", fixture.outside().join("cache").to_str().unwrap());
    fixture.host.set_variable("HF_ENDPOINT", &hub.address);
    assert_eq!(fixture.get("model").1["state"], "absent");
    assert_eq!(fixture.post("model", json!({"action": "fetch"})).0, 400);
    assert!(hub.requests().is_empty());
    fixture.post("model", json!({"action": "install"}));
    assert_says(&fixture.poll("model", |status| status["state"] == "absent")["error"], "SHA-256");
}
