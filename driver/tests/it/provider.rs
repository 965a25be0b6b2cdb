//! A language model's server on loopback, which speaks both protocols and can be made to fail.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::SystemTime;

use serde_json::{Map, Value, json};

pub const KEY: &str = "sk-test-4f1d9c7e";

#[derive(Clone, Debug)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    pub at: SystemTime,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

impl Request {
    pub fn prompt(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }

    pub fn is_about(&self, path: &str) -> bool {
        self.prompt().starts_with(&format!("The file {path}\n"))
    }

    /// Each key that is asked for, with the last word of its line: the name of a definition or a file.
    pub fn subjects(&self) -> Vec<(&str, &str)> {
        let lines = self.prompt().lines().filter_map(|line| line.strip_prefix("Key \"")?.split_once('"'));
        lines.map(|(key, rest)| (key, rest.rsplit(' ').next().unwrap())).collect()
    }

    /// Says "About NAME." of each subject.
    pub fn answer(&self) -> Vec<u8> {
        self.answer_with(|name| format!("About {name}."))
    }

    pub fn answer_with(&self, say: impl Fn(&str) -> String) -> Vec<u8> {
        let answers: Map<_, _> =
            self.subjects().into_iter().map(|(key, name)| (key.into(), say(name).into())).collect();
        self.complete(&format!("```json\n{}\n```", Value::from(answers)), true)
    }

    pub fn complete(&self, text: &str, is_whole: bool) -> Vec<u8> {
        let body = if self.head.contains("/v1/messages") {
            json!({
                "type": "message",
                "content": [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": text}],
                "stop_reason": if is_whole { "end_turn" } else { "max_tokens" },
                "usage": {"input_tokens": 100, "output_tokens": 10},
            })
        } else {
            let end = if is_whole { "stop" } else { "length" };
            json!({
                "choices": [{"message": {"role": "assistant", "content": text, "refusal": null}, "finish_reason": end}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10},
            })
        };
        response(200, "", body.to_string())
    }
}

/// Each of the `headers` ends in CRLF.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head = format!("HTTP/1.1 {status} Status\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

/// Never answers.
pub fn silence() -> Vec<u8> {
    loop {
        thread::park();
    }
}

pub struct Provider {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Provider {
    pub fn new(respond: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let provider = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let shared = Arc::new((Arc::clone(&provider.requests), respond));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let shared = Arc::clone(&shared);
                thread::spawn(move || {
                    let (head, body) = read(&stream)?;
                    let mut requests = shared.0.lock().unwrap();
                    let request = Request { number: requests.len(), at: SystemTime::now(), head, body };
                    requests.push(request.clone());
                    drop(requests);
                    stream.write_all(&(shared.1)(&request)).ok()
                });
            }
        });
        provider
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Returns when this many requests have come.
    pub fn await_requests(&self, count: usize) {
        let has_them = |_| {
            thread::sleep(std::time::Duration::from_millis(20));
            self.requests().len() >= count
        };
        assert!((0..6_000).any(has_them), "only {} requests came", self.requests().len());
    }

    pub fn variables(&self) -> [(&'static str, String); 5] {
        [
            ("GRAPHIFY_PROVIDER", "openai".to_owned()),
            ("GRAPHIFY_MODEL", "small-1".to_owned()),
            ("GRAPHIFY_BASE_URL", format!("{}/v1/", self.address)),
            ("GRAPHIFY_API_KEY", KEY.to_owned()),
            ("NO_PROXY", "127.0.0.1".to_owned()),
        ]
    }
}

fn read(stream: &TcpStream) -> Option<(String, Value)> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        reader.read_line(&mut head).ok().filter(|&bytes| bytes > 0)?;
    }
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    Some((head, serde_json::from_slice(&body).unwrap_or_default()))
}
