"""benchmarks/torch without PyTorch: each row has made-up times, and the FNV-1a hash of its keys for an entry point."""

import json
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks/torch"))
from keys import shape_of, steps_at
from results import meta_of, result_of, row_of

options = SimpleNamespace(size=int(sys.argv[1]), seed=int(sys.argv[2]), hot=False, packed=False, row_ms=40)


def bytes_of(steps, key_type):
    single = struct.pack("f", steps / 8192)
    cut = struct.pack("I", struct.unpack("I", single)[0] & -8192)
    return struct.pack("e", *struct.unpack("f", cut)) if key_type == "half" else single


def noted(row_id):
    meta = meta_of(row_id)
    rows, length, _ = shape_of(meta, options.size)
    digest = 0x811C9DC5
    for position in range(rows * length):
        for byte in bytes_of(steps_at(position, meta, rows * length, options.seed), meta["key_type"]):
            digest = (digest ^ byte) * 0x01000193 & 0xFFFFFFFF
    return {**row_of(row_id, rows * length, 4 * rows * length, [0.1, 0.1], 1, 0), "entry_point": str(digest)}


gpu = {"name": "stand-in", "arch": "0.0", "pci_bus_id": ""}
print(json.dumps(result_of([noted(line) for line in sys.stdin.read().splitlines()], options, gpu, "0", "0")))
