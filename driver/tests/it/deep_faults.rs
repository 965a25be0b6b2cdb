//! `build --deep` against a server that fails.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use serde_json::{Value, json};

use crate::deep::{REQUESTS, TILL, report};
use crate::provider::{KEY, Provider, Request, response, silence};
use crate::repo::{Repo, column};

/// The message of a deep build that must exit with 4.
#[track_caller]
fn failure(repo: &Repo, provider: &Provider) -> String {
    let output = repo.deep_command(provider).output().unwrap();
    assert_eq!(output.status.code(), Some(4), "{output:?}");
    assert!(!format!("{output:?}").contains(KEY), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_refused_key_or_a_spent_quota_stops_it_at_once_and_keeps_what_came() {
    let error = |fields: Value| json!({ "error": fields }).to_string();
    for (status, body, cause) in [
        (401, error(json!({"message": format!("Incorrect API key provided: {KEY}")})), "refused the key"),
        (403, error(json!({"type": "permission_error"})), "refused the key"),
        (402, error(json!({"type": "billing_error", "message": KEY})), "quota is spent"),
        (429, error(json!({"type": "insufficient_quota"})), "quota is spent"),
        (429, error(json!({"code": "project_spend_limit_exceeded"})), "quota is spent"),
        (429, error(json!({"details": {"error_code": "enforced_spend_limit_reached"}})), "quota is spent"),
        (400, error(json!({"message": "Your credit balance is too low"})), "quota is spent"),
        (404, error(json!({"message": "model: small-1"})), "GRAPHIFY_MODEL"),
    ] {
        let repo = Repo::new(TILL);
        let provider = Provider::new(move |it| if it.number == 0 { it.answer() } else { response(status, "", &body) });
        assert!(failure(&repo, &provider).contains(cause), "{status}");
        assert_eq!((provider.requests().len(), &repo.summary("vat")["text"]), (2, &json!("About vat.")));
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Provider::new(Request::answer);
    for status in [302, 307] {
        let location = format!("location: {}/v1/chat/completions\r\n", elsewhere.address);
        let provider = Provider::new(move |_| response(status, &location, ""));
        assert!(failure(&Repo::new(TILL), &provider).contains("redirect"));
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_busy_server_is_waited_for() {
    let provider = Provider::new(|request| match request.number {
        0 => response(500, "", "<html>"),
        1 => Vec::new(),
        2 => response(429, "retry-after: 2\r\n", ""),
        3 => response(529, "retry-after-ms: 200\r\n", ""),
        _ => request.answer(),
    });
    assert_eq!(Repo::new(TILL).deepen(&provider)["failed"], json!([]));
    let requests = provider.requests();
    assert_eq!(requests.len(), REQUESTS + 4);
    for (pair, least) in requests.windows(2).zip([500, 1_000, 2_000, 200]) {
        assert!(pair[1].at.duration_since(pair[0].at).unwrap() >= Duration::from_millis(least - 1), "{least}");
    }
}

#[test]
fn a_server_that_stays_busy_or_asks_for_too_long_a_wait_ends_it() {
    for (wait, requests) in [("0", 3 * 6), ("86400", 1), ("Fri, 31 Dec 9999 23:59:59 GMT", 1)] {
        let provider = Provider::new(move |_| response(503, &format!("retry-after: {wait}\r\n"), ""));
        assert!(failure(&Repo::new(TILL), &provider).contains("not answering (HTTP 503"));
        assert_eq!(provider.requests().len(), requests);
    }
}

#[test]
fn a_bad_reply_costs_only_its_file_and_the_next_build_asks_for_that() {
    type Respond = fn(&Request) -> Vec<u8>;
    let faults: [(Respond, &str); 7] = [
        (|request| request.complete("{\"1\": \"Adds up", false), "cut"),
        (|request| request.complete("I cannot do that.", true), "no JSON"),
        (|request| request.complete("{\"1\": 7, \"9\": \"Extra.\"}", true), "0 of the 4"),
        (|_| response(200, "", "<html>"), "format"),
        (|request| request.answer()[..120].to_vec(), "broke off"),
        (|_| response(400, "", r#"{"error": {"message": "prompt is too long"}}"#), "too long"),
        (|_| silence(), "no answer within 5 seconds"),
    ];
    for (fault, reason) in faults {
        let repo = Repo::new(TILL);
        let provider =
            Provider::new(move |request| if request.is_about("till.py") { fault(request) } else { request.answer() });
        let failed = &report(repo.deep_command(&provider).env("GRAPHIFY_TIMEOUT_SECS", "5"))["failed"];
        assert_eq!((column(failed, "path"), provider.requests().len()), (vec!["till.py"], REQUESTS));
        assert!(column(failed, "reason")[0].contains(reason), "{failed}");
        assert!(repo.summary("Till").is_null() && repo.summary("main").is_object());
        assert_eq!(repo.deepen(&Provider::new(Request::answer))["requests"], 1);
    }
}

#[test]
fn a_model_that_gives_nothing_usable_is_a_failure() {
    let provider = Provider::new(|request| request.complete("Hello!", true));
    assert!(failure(&Repo::new(TILL), &provider).contains("no summary"));
}

#[test]
fn a_server_without_structured_output_gets_basic_requests() {
    let provider = Provider::new(|request| match request.body.get("response_format") {
        Some(_) => response(400, "", r#"{"error": {"message": "This response_format type is unavailable"}}"#),
        None => request.answer(),
    });
    assert_eq!(Repo::new(TILL).deepen(&provider)["written"], 9);
    assert_eq!(provider.requests().len(), REQUESTS + 1);
}

#[test]
fn as_many_requests_run_at_once_as_are_allowed_and_no_more() {
    let repo = Repo::new(&[]);
    (0..9).for_each(|n| repo.write(&format!("m{n}.py"), &format!("def f{n}():\n    pass\n")));
    let (together, under_way, most) = (Barrier::new(3), AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&most);
    let provider = Provider::new(move |request| {
        seen.fetch_max(under_way.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        if (1..=6).contains(&request.number) {
            together.wait();
        }
        under_way.fetch_sub(1, Ordering::SeqCst);
        request.answer()
    });
    assert_eq!(report(repo.deep_command(&provider).env("GRAPHIFY_CONCURRENCY", "3"))["failed_count"], 0);
    assert_eq!(most.load(Ordering::SeqCst), 3);
}
