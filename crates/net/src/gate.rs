//! Who may connect: the caps on open connections, and on the rate of new ones.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use dicehall_world::network_of;
use governor::clock::DefaultClock;
use governor::state::keyed::HashMapStateStore;
use governor::{Quota, RateLimiter};

use crate::Settings;
use crate::shared::lock;

/// New connections between two sweeps of the addresses that the rate limit remembers.
const SWEEP_EVERY: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("The game is full. Please try again later.")]
    Full,
    #[error("Too many connections are open from your address. Close one and try again.")]
    TooMany,
    #[error("Your address is connecting too often. Please wait a minute.")]
    TooOften,
}

pub struct Gate {
    max_total: usize,
    max_per_address: usize,
    rate: RateLimiter<IpAddr, HashMapStateStore<IpAddr>, DefaultClock>,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    total: usize,
    by_address: HashMap<IpAddr, usize>,
    arrivals: u64,
}

/// A place among all connections, given back when dropped.
pub struct Seat(Arc<Gate>);

/// A place among one address's connections, given back when dropped.
pub struct Share(Arc<Gate>, IpAddr);

impl Gate {
    pub fn new(settings: &Settings) -> Arc<Self> {
        Arc::new(Self {
            max_total: settings.max_connections.get(),
            max_per_address: settings.max_connections_per_address.get(),
            rate: RateLimiter::hashmap(Quota::per_minute(settings.new_connections_per_minute)),
            counts: Mutex::default(),
        })
    }

    pub fn seat(self: &Arc<Self>) -> Result<Seat, Refusal> {
        let mut counts = lock(&self.counts);
        if counts.total >= self.max_total {
            return Err(Refusal::Full);
        }
        counts.total += 1;
        Ok(Seat(self.clone()))
    }

    pub fn share(self: &Arc<Self>, address: IpAddr) -> Result<Share, Refusal> {
        let key = network_of(address);
        let mut counts = lock(&self.counts);
        if counts.by_address.get(&key) >= Some(&self.max_per_address) {
            return Err(Refusal::TooMany);
        }
        self.rate.check_key(&key).map_err(|_| Refusal::TooOften)?;
        *counts.by_address.entry(key).or_default() += 1;
        counts.arrivals += 1;
        if counts.arrivals.is_multiple_of(SWEEP_EVERY) {
            self.rate.retain_recent();
        }
        Ok(Share(self.clone(), key))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        lock(&self.0.counts).total -= 1;
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = lock(&self.0.counts).by_address.entry(self.1) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_block_is_one_address_and_a_mapped_one_is_ipv4() {
        let of = |text: &str| network_of(text.parse().unwrap());
        assert_eq!(of("2001:db8:0:1::1"), of("2001:db8:0:1:ffff::2"));
        assert_ne!(of("2001:db8:0:1::1"), of("2001:db8:0:2::1"));
        assert_eq!(of("::ffff:192.0.2.1"), of("192.0.2.1"));
        assert_ne!(of("::ffff:192.0.2.1"), of("::ffff:192.0.2.2"));
    }
}
