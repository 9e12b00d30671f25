"""What Playwright cannot do by itself in an ordinary Firefox."""

import shutil
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace


@dataclass
class Download:
    """The part of Playwright's Download that our tests use."""

    file: Path

    @property
    def suggested_filename(self):
        return self.file.name

    def path(self):
        return self.file

    def save_as(self, path):
        shutil.copy(self.file, path)


def watching_for_downloads(folder):
    """Takes the place of `Page.expect_download`.

    Firefox announces no download of a blob, so this waits for the file to appear in `folder`.
    """

    @contextmanager
    def expect_download(page, timeout=120_000):
        yield (event := SimpleNamespace())
        deadline = time.monotonic() + timeout / 1000
        # Until the download has ended, its file is empty and has a .part beside it.
        while not (files := list(folder.iterdir())) or files[1:] or not _is_whole(files[0]):
            assert time.monotonic() < deadline, f"Firefox finished no download: {files}"
            page.wait_for_timeout(100)
        event.value = Download(Path(shutil.move(files[0], mkdtemp(dir=folder.parent))))

    return expect_download


def _is_whole(file):
    try:
        return file.suffix != ".part" and file.stat().st_size > 0
    except FileNotFoundError:  # Firefox has just renamed it.
        return False
