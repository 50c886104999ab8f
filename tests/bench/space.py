#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: space.py IMAGE CHANNEL

Prints the bytes of ring that a record takes, in that channel.
Its last block is left out, since that is not full.
"""

import collections
import struct
import sys

CHANNEL_CHUNK = 4
BLOCK_CHUNK = 6
BLOCK_SIZE = 4096


def main():
    with open(sys.argv[1], "rb") as file:
        image = file.read()
    counts = collections.defaultdict(list)
    ids = {}
    offset = 0
    while offset < len(image):
        kind, size, channel = struct.unpack_from("<HHI", image, offset + 8)
        if kind == CHANNEL_CHUNK:
            ids[image[offset + 32:offset + size].split(b"\0")[0]] = channel
        elif kind == BLOCK_CHUNK:
            counts[channel] += struct.unpack_from("<H", image, offset + 26)
        offset += size
    full = counts[ids[sys.argv[2].encode()]][:-1]
    print(BLOCK_SIZE * len(full) / sum(full))


main()
