"""A user who is not root, on a file system in memory."""

import os
import stat
from pathlib import Path

import pytest
from pyfakefs import helpers

from ways.base import places
from ways.catalog import layers

USER, STRANGER = 1000, 1001


class Disk:
    def __init__(self, fs):
        self.fs = fs
        self.home = Path("/home/me")
        self.project = self.home / "project"

    def write(self, path, text, owner=USER):
        """Written as root would, so anywhere. A relative path is under the project."""
        path = self.project / path
        helpers.set_uid(0)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        for made in (path, *path.parents):
            if made.is_relative_to(self.home) and made.stat().st_uid == 0:
                os.chown(made, owner, owner)
        helpers.set_uid(USER)
        return path

    def way(self, path, body="text"):
        return self.write(path, f"---\npattern: zork\n---\n{body}\n")

    def give_away(self, path):
        """Make it another user's, and private."""
        helpers.set_uid(0)
        os.chmod(path, 0o700)
        os.chown(path, STRANGER, STRANGER)
        helpers.set_uid(USER)

    def is_folder(self, path, follow_symlinks=True):
        """As the kernel answers. pyfakefs takes a folder that cannot be read for a file."""
        try:
            return stat.S_ISDIR(self.fs.stat(path, follow_symlinks).st_mode)
        except OSError:
            return False

    def fill(self):
        self.fs.set_disk_usage(1 << 30)  # a disk with no size reports no usage
        self.fs.set_disk_usage(self.fs.get_disk_usage().used)


@pytest.fixture
def disk(fs, monkeypatch):
    scratch = Disk(fs)
    monkeypatch.setattr(fs, "isdir", scratch.is_folder)
    monkeypatch.setenv("HOME", str(scratch.home))
    scratch.write("README", "")
    scratch.write(places.personal_config(), "")
    os.chdir(scratch.project)
    yield scratch
    helpers.reset_ids()
    layers._root_slot.cache_clear()
    layers._project_slot.cache_clear()
