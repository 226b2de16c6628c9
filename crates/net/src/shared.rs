//! What the switchboard and all of its tasks have in common.

use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use dicehall_world::{Event, SessionId};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Settings;
use crate::client::Client;
use crate::gate::Gate;

/// From a connection's task to the switchboard.
pub enum Notice {
    /// Comes before any event of that session.
    Joined(SessionId, Box<Client>),
    Event(Event),
}

pub struct Shared {
    pub settings: Settings,
    pub status: Status,
    pub gate: Arc<Gate>,
    /// Bounded in effect, by each connection's window.
    pub notices: UnboundedSender<Notice>,
    pub last_session: AtomicU64,
    pub tasks: TaskTracker,
    pub stopping: CancellationToken,
}

/// What the game tells crawlers and monitors about itself.
#[derive(Default)]
pub struct Status {
    pub name: String,
    /// Seconds since 1970.
    pub started: u64,
    pub players: AtomicUsize,
    /// 0 while nothing listens.
    pub telnet_port: AtomicU16,
    pub tls_port: AtomicU16,
    pub unhealthy: AtomicBool,
    pub dropped: AtomicU64,
}

impl Status {
    pub fn new(name: &str) -> Self {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
        Self {
            name: name.replace(char::is_control, " "),
            started: since_1970.unwrap_or_default().as_secs(),
            ..Self::default()
        }
    }
}

/// Ignores poisoning, so that one connection's panic cannot spread to the game.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
