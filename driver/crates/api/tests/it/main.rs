//! Tests of what the plugin and the driver share.

mod wire;
