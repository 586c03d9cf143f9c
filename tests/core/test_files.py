import bz2
import gzip
import lzma

import pytest

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import OverlongLine, read_lines
from nfc_cli.core.outputs import open_output

COMPRESSORS = {".gz": gzip, ".xz": lzma, ".bz2": bz2}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    return save


def test_old_mac_line_ends_and_joined_files_read_as_clean_ones(saved):
    assert list(read_lines(saved(b"a\r\rb\r"))) == ["a", "", "b"]
    assert list(read_lines(saved("\ufeffa\n\ufeffb\n".encode()))) == ["a", "b"]


def test_only_line_feeds_end_lines_and_a_bom_is_dropped(saved):
    file = saved("\ufeffa\r\n\nb\u2028\x85\rc".encode())
    assert list(read_lines(file)) == ["a", "", "b\u2028\x85\rc"]
    assert list(read_lines(file, keep_ends=True)) == ["a\r\n", "\n", "b\u2028\x85\rc"]


@pytest.mark.parametrize("odd", ["é", "a\r", "\ufeffa", ""])
def test_a_long_file_keeps_its_lines_and_their_numbers(saved, odd):
    lines = [odd if number % 7_001 == 0 else f"ā {number}" for number in range(20_000)]
    text = "\n".join(lines).encode()
    assert list(read_lines(saved(text))) == [line.strip("\r\ufeff") for line in lines]
    for fault, problem in ((b"\xff", "not utf-8"), (b"x" * 50_001, "longer")):
        read = []
        with pytest.raises(InputError, match=f":20001: .*{problem}"):
            read.extend(read_lines(saved(text + b"\n" + fault + b"\nlast\n"), max_length=50_000))
        assert len(read) == len(lines)


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_must_be_named(saved, encoding, line):
    file = saved("a\né\n".encode(encoding))
    with pytest.raises(InputError, match=rf"a\.txt:{line}: .*--encoding"):
        list(read_lines(file))
    assert list(read_lines(file, encoding)) == ["a", "é"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files_round_trip(tmp_path, suffix):
    path = tmp_path / f"a.txt{suffix}"
    with open_output(path) as stream:
        stream.write("é\n")
    assert COMPRESSORS[suffix].decompress(path.read_bytes()) == "é\n".encode()
    assert list(read_lines(path)) == ["é"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("damage", [lambda packed: packed[:-9], lambda packed: packed[:12] + bytes(9) + packed[21:]])
def test_a_damaged_archive_is_named(saved, suffix, damage):
    file = saved(damage(COMPRESSORS[suffix].compress(b"Owls hunt mice.\n" * 50)), f"a{suffix}")
    with pytest.raises(InputError, match=f"a{suffix}"):
        list(read_lines(file))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: cannot be read"):
        list(read_lines(tmp_path / "absent"))


@pytest.mark.parametrize("length", [11, 12, 13, 45])
def test_an_overlong_line_is_refused_or_skipped(saved, length):
    file = saved(b"0123456789\r\n" + b"x" * length + b"\nend")
    with pytest.raises(InputError, match=":2: the line is longer"):
        list(read_lines(file, max_length=10))
    first, skipped, last = read_lines(file, skip_overlong=True, max_length=10)
    assert isinstance(skipped, OverlongLine)
    assert (first, skipped.length, last) == ("0123456789", length + 1, "end")
