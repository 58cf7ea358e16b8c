import os
import stat

import pytest
from support import advanced
from support.api import DUEL, everything, rules_of

from rulecore import SaveError
from rulecore.frontends.shared import files
from rulecore.frontends.shared.files import write_atomically
from rulecore.frontends.shared.savefiles import read_save

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture(scope="module")
def game():
    return advanced(rules_of(DUEL + "# Þórður").new_game(2, seed=1), 1, 6)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "friday.toml"


@posix_only
def test_a_save_is_private_and_synced_before_it_replaces_the_old_one(game, path, monkeypatch):
    path.write_text("old")
    at_each_sync = []
    monkeypatch.setattr(os, "fsync", lambda _: at_each_sync.append(path.read_text("utf-8")))
    write_atomically(path, game.save())
    assert at_each_sync == ["old", game.save()]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_litter(failure, game, path, monkeypatch):
    def fail(descriptor):
        raise failure

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SaveError if isinstance(failure, OSError) else KeyboardInterrupt):
        write_atomically(path, game.save())
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@posix_only
def test_writing_through_a_link_keeps_the_link(game, path):
    link = path.with_name("link.toml")
    link.symlink_to(path)
    write_atomically(link, game.save())
    assert link.is_symlink()
    assert everything(read_save(path)) == everything(game)


def test_a_place_that_cannot_be_written_is_named(game, tmp_path):
    for name, reason in (("gone/a.toml", "there is no such folder"), (".", "it is a folder")):
        with pytest.raises(SaveError, match=f"cannot write .*{tmp_path.name}.*: {reason}"):
            write_atomically(tmp_path / name, game.save())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_save_opens_as_other_systems_write_it(encoding, newline, game, path):
    mark = "\ufeff" if encoding.endswith("be") else ""
    path.write_text(mark + game.save(), encoding, newline=newline)
    assert everything(read_save(path)) == everything(game)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: b"", "it is empty"),
        (lambda data: data[:-200], "not a whole saved game"),
        (lambda data: data.replace(b"players = 2", b"players = 3"), "cut short or edited"),
        (lambda data: data.replace(b"format = 1", b"format = 2"), "newer rulecore"),
        (lambda data: data.decode().encode("ascii", "replace"), "cut short or edited"),
        (lambda data: b"\x89PNG\r\n\x1a\n\0\0\0\r", "not plain text"),
        (lambda data: bytes(500), "not plain text"),
        (lambda data: data * 100, "too large"),
    ],
)
def test_a_bad_file_is_named_and_left_untouched(spoil, reason, game, path, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 100_000)
    path.write_bytes(spoilt := spoil(game.save().encode()))
    with pytest.raises(SaveError, match=rf"cannot open .*friday\.toml: .*{reason}"):
        read_save(path)
    assert path.read_bytes() == spoilt


def test_a_missing_file_or_a_folder_is_named(path):
    with pytest.raises(SaveError, match=r"friday\.toml: there is no such file"):
        read_save(path)
    path.mkdir()
    with pytest.raises(SaveError, match=r"friday\.toml: it is a folder"):
        read_save(path)


@posix_only
def test_a_pipe_is_neither_waited_on_nor_replaced(game, path):
    os.mkfifo(path)
    for use in (read_save, lambda path: write_atomically(path, game.save())):
        with pytest.raises(SaveError, match="a device or a pipe"):
            use(path)
