//! How other machines can reach this one.

use std::net::IpAddr;

/// An address of this machine on its network.
pub fn outward_address() -> Option<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let outward =
        interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local());
    outward.map(|interface| interface.ip()).find(IpAddr::is_ipv4)
}
