//! The addresses at which people reach the site.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use super::Config;
use crate::server::input::PublicUrl;

impl Config {
    /// The address that links in mail begin with.
    pub fn site_url(&self) -> PublicUrl {
        let known = self.public_url.clone().or_else(|| self.network_url());
        known.unwrap_or_else(|| PublicUrl::localhost(self.outer_address().port()))
    }

    /// The address that an invitation begins with, for a visitor who reaches the site at `own`.
    pub fn invitation_url(&self, own: Option<&str>) -> PublicUrl {
        let own = own.and_then(|own| PublicUrl::parse(own).ok()).filter(|_| self.public_url.is_none());
        own.filter(|own| !own.is_local() || self.network_ip.is_none()).unwrap_or_else(|| self.site_url())
    }

    /// Where other devices can connect, if we know that and no public URL replaces it.
    pub fn network_url(&self) -> Option<PublicUrl> {
        let ip = self.network_ip.filter(|_| self.public_url.is_none())?;
        Some(PublicUrl::of_address(SocketAddr::new(ip, self.outer_address().port())))
    }

    /// Where this computer accepts connections for us. In a container, that is not where we listen.
    pub fn outer_address(&self) -> SocketAddr {
        self.published.unwrap_or(self.listen)
    }
}

/// This computer's address on its network, if it accepts connections there.
pub fn network_ip(listen: SocketAddr, published: Option<SocketAddr>) -> Option<IpAddr> {
    let ip = match published {
        // A container can find only its own address, which no other device can reach.
        Some(published) => published.ip(),
        None if listen.ip().is_unspecified() => default_route_ip()?,
        None => listen.ip(),
    };
    (!ip.is_loopback() && !ip.is_unspecified()).then_some(ip)
}

/// Connecting a UDP socket sends nothing. It only has the system choose a route, here to an address that is reserved for examples.
fn default_route_ip() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect("198.51.100.1:9").ok()?;
    Some(socket.local_addr().ok()?.ip())
}
