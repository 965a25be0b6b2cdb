//! The one HTTP client. Only `model install` and a deep build use it.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const CONNECT_TIME: Duration = Duration::from_secs(30);

/// It trusts the system's certificates, and takes a proxy from `HTTPS_PROXY` and `NO_PROXY`.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc would add minutes of C to each build")]
pub(crate) fn client() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(CONNECT_TIME))
        .user_agent(concat!("graphify/", env!("CARGO_PKG_VERSION")))
}
