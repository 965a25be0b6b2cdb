//! Prints how long each phase took, if the environment asks.

use tracing_subscriber::fmt::format::FmtSpan;

const VARIABLE: &str = "GRAPHIFY_TRACE";

/// With `GRAPHIFY_TRACE=1`, each span writes a line to standard error as it ends: `build:parse{files=83}: close time.busy=41ms`.
pub fn start() {
    if std::env::var_os(VARIABLE).is_some_and(|value| !value.is_empty() && value != "0") {
        let lines = tracing_subscriber::fmt().with_span_events(FmtSpan::CLOSE).with_writer(std::io::stderr);
        lines.with_timer(tracing_subscriber::fmt::time::uptime()).with_level(false).with_target(false).init();
    }
}
