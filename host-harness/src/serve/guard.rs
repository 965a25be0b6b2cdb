//! Who may use the server. Loopback alone is not enough: any page in the user's browser can send requests there, and
//! so can other users of the machine.

use crate::http::PUBLIC_PREFIX;
use crate::{Request, Response};

pub(super) struct Guard {
    pub port: u16,
    pub token: String,
}

impl Guard {
    /// The answer to a request that may go no further.
    pub fn refusal(&self, request: &Request) -> Option<Response> {
        let header = |name: &str| request.headers.get(name).map(String::as_str);
        // Another site's name can be made to resolve to this machine, but it still shows in the Host header.
        if !header("host").is_some_and(|host| self.is_ours(host)) {
            return Some(Response::error(403, format!("use the address 127.0.0.1:{}", self.port)));
        }
        if header("origin").is_some_and(|origin| !origin.strip_prefix("http://").is_some_and(|at| self.is_ours(at))) {
            return Some(Response::error(403, "requests from other origins are refused"));
        }
        // As in Peckboard, these routes are public: they get no folder and hold no data.
        if request.path.starts_with(PUBLIC_PREFIX) {
            return None;
        }
        let offered = if request.path == "/" {
            request.query.split('&').find_map(|pair| pair.strip_prefix("token="))
        } else {
            let credentials = header("authorization").and_then(|value| value.split_once(' '));
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token)
        };
        if offered.is_some_and(|token| self.is_token(token)) {
            return None;
        }
        let message = "the token is missing or wrong: use the address or header that `graphify-host serve` printed";
        Some(Response::error(401, message).header("www-authenticate", "Bearer"))
    }

    fn is_ours(&self, authority: &str) -> bool {
        let (name, port) = authority.split_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse() == Ok(self.port)
    }

    /// Looks at every byte, so that the time taken does not tell how much of a guess was right.
    fn is_token(&self, offered: &str) -> bool {
        let difference = offered.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        offered.len() == self.token.len() && difference == 0
    }
}
