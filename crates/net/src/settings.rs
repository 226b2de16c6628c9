//! The `[net]`, `[tls]` and `[http]` sections. The config file explains each setting.

use std::net::IpAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use ipnet::IpNet;
use serde::Deserialize;

/// Limits on every connection, whatever its transport.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub(crate) max_connections: NonZeroUsize,
    pub(crate) max_connections_per_address: NonZeroUsize,
    pub(crate) new_connections_per_minute: NonZeroU32,
    pub(crate) max_line_bytes: NonZeroUsize,
    pub(crate) input_bytes_per_second: NonZeroUsize,
    pub(crate) max_queued_bytes: NonZeroUsize,
    pub(crate) keepalive_seconds: Seconds,
    pub(crate) close_seconds: Seconds,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TlsSettings {
    /// An address, or `off`.
    pub listen: String,
    pub(crate) certificate: PathBuf,
    pub(crate) key: PathBuf,
    pub(crate) handshake_seconds: Seconds,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HttpSettings {
    pub(crate) origins: Vec<Origin>,
    pub(crate) trusted_proxies: Vec<Network>,
    pub(crate) max_message_bytes: NonZeroUsize,
    pub(crate) request_seconds: Seconds,
    pub(crate) ping_seconds: Seconds,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "u64")]
pub(crate) struct Seconds(pub Duration);

impl TryFrom<u64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: u64) -> Result<Self, Self::Error> {
        // Linux refuses a keepalive time much beyond this.
        match seconds {
            1..=28_800 => Ok(Self(Duration::from_secs(seconds))),
            _ => Err("expected 1 to 28800 seconds"),
        }
    }
}

/// A site's scheme and host, as a browser names it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Origin(pub String);

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let origin = text.trim_end_matches('/');
        match origin.split_once("://") {
            Some(("http" | "https", host)) if !host.contains(['/', '*', ' ']) => {
                Ok(Self(origin.to_owned()))
            }
            _ => Err(format!(
                "{text:?} is not an origin like \"https://dice.example.org\""
            )),
        }
    }
}

/// One address, or a block of them.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Network(pub IpNet);

impl TryFrom<String> for Network {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
            .map(Self)
            .map_err(|_| format!("{text:?} is not an address like \"10.0.0.1\" or \"10.0.0.0/8\""))
    }
}
