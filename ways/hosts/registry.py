"""The hosts that we serve, by name."""

from ways.hosts.claude import host as claude
from ways.hosts.host import Host

DEFAULT: Host = claude
HOSTS: dict[str, Host] = {claude.NAME: claude}
