//! Finds the IP address at which other machines can reach this one.

use std::net::IpAddr;

/// Returns the first IPv4 address of this machine that is neither loopback nor link-local. Returns
/// `None` if the machine has no such address.
pub fn outward_address() -> Option<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .into_iter()
        .filter(|interface| !interface.is_loopback() && !interface.is_link_local())
        .map(|interface| interface.ip())
        .find(IpAddr::is_ipv4)
}
