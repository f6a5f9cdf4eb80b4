"""Where a phone can find this computer."""

from ipaddress import IPv4Address

import ifaddr

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet", "hyper-v", "virtualbox", "tun", "utun", "wg")


def local_addresses() -> list[str]:
    """This computer's addresses on private networks, the likeliest to be shared with a phone first."""
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_local(IPv4Address(ip.ip))
    ]
    return list(dict.fromkeys(address for *_, address in sorted(found)))


def _is_local(address: IPv4Address) -> bool:
    return address.is_private and not (address.is_loopback or address.is_link_local or address.is_unspecified)
