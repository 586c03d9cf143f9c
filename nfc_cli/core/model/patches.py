"""A file stored as its difference from another, as `zstd --patch-from` does it."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def make_patch(content: bytes, base: bytes) -> bytes:
    options: dict[int, int] = {
        zstd.CompressionParameter.window_log: (len(base) + len(content)).bit_length(),
        zstd.CompressionParameter.enable_long_distance_matching: 1,
    }
    return zstd.compress(content, options=options, zstd_dict=zstd.ZstdDict(base, is_raw=True).as_prefix)


def apply_patch(patch: bytes, base: bytes) -> bytes:
    window = zstd.DecompressionParameter.window_log_max
    options: dict[int, int] = {window: window.bounds()[1]}  # the default is too narrow for a large encoder
    return zstd.decompress(patch, zstd.ZstdDict(base, is_raw=True).as_prefix, options)
