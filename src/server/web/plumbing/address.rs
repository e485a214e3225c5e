//! Whose request it is, for the limits.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;

/// The client's network. `forwarded` is each `X-Forwarded-For` header, in order.
///
/// It is read from the right, and only for as long as each hop is trusted: the client writes the rest.
pub fn client_of<'a>(
    peer: IpAddr,
    forwarded: impl DoubleEndedIterator<Item = &'a [u8]>,
    trusted: &[IpNet],
) -> IpAddr {
    let mut hops = forwarded.rev().flat_map(|header| header.rsplit(|&byte| byte == b',')).map(parse_hop);
    let mut client = peer;
    while is_trusted(client, trusted) {
        let Some(Some(hop)) = hops.next() else { break };
        client = hop;
    }
    network_of(client)
}

fn parse_hop(bytes: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(bytes).ok()?.trim();
    let address =
        text.trim_matches(['[', ']']).parse().or_else(|_| text.parse::<SocketAddr>().map(|hop| hop.ip()));
    Some(address.ok()?.to_canonical())
}

pub fn is_trusted(address: IpAddr, trusted: &[IpNet]) -> bool {
    trusted.iter().any(|range| range.contains(&address))
}

/// Whether `range` holds any part of a client's network.
pub fn overlaps(range: &IpNet, client: IpAddr) -> bool {
    range.contains(&client) || network_of(range.addr()) == client
}

/// One subscriber has a whole IPv6 /64, so that counts as one address.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
    }
}
