"""Measures torch.topk on the batches of rows whose ids are on standard input, as cub-bench measures CUB."""

import argparse
import json
import re
import statistics
import sys
import time

import torch
from keys import shape_of, steps_at
from results import meta_of, result_of, row_of

MIB = 2**20
LEAST_BATCHES = 10
COLD_CALLS, PACKED_CALLS = 8, 32


def input_of(meta, rows, length, seed):
    positions = torch.arange(rows * length, device="cuda")
    keys = (steps_at(positions, meta, rows * length, seed).float() / 8192).view(rows, length)
    return (keys.view(torch.int32) & -8192).view(torch.float32).half() if meta["key_type"] == "half" else keys


def check(keys, values, indices):
    """The results fall, are different items, and leave out none above their last. Any of equal keys will do."""
    chosen = torch.zeros_like(keys, dtype=torch.bool).scatter_(1, indices, True)
    holds = {
        "a result is no item": keys.gather(1, indices) == values,
        "the results are out of order": values[:, :-1] >= values[:, 1:],
        "an item is repeated": chosen.sum(1) == values.shape[1],
        "an item is missing": chosen | (keys <= values[:, -1:]),
    }
    for complaint, each in holds.items():
        if not each.all():
            raise RuntimeError(complaint)


def time_batch(call, flushed, options):
    """Milliseconds a call. A kernel holds the GPU while the batch is queued, so that no gap between launches is timed."""
    spans, calls = (1, PACKED_CALLS) if options.packed else (COLD_CALLS, 1)
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(spans)]
    released = torch.cuda.Event()
    for cycles in (2**power for power in range(21, 31)):
        torch.cuda._sleep(cycles)
        released.record()
        for start, stop in events:
            if not options.hot and not options.packed:
                flushed.zero_()
            start.record()
            for _ in range(calls):
                call()
            stop.record()
        is_queued_ahead = not released.query()
        torch.cuda.synchronize()
        if is_queued_ahead:
            return statistics.mean(start.elapsed_time(stop) for start, stop in events) / calls
    raise RuntimeError("torch.topk waits for the GPU, so it cannot be queued ahead")


def measure(row_id, flushed, options):
    meta = meta_of(row_id)
    rows, length, k = shape_of(meta, options.size)
    keys = input_of(meta, rows, length, options.seed)
    values, indices = keys.new_empty(rows, k), keys.new_empty(rows, k, dtype=torch.int64)

    def call():
        torch.topk(keys, k, out=(values, indices))

    def verify():
        values.fill_(torch.nan)
        indices.zero_()
        call()
        check(keys, values, indices)

    verify()
    samples, start = [], time.perf_counter()
    while len(samples) < LEAST_BATCHES or time.perf_counter() - start < options.row_ms / 1000:
        samples.append(time_batch(call, flushed, options))
    host_secs = time.perf_counter() - start
    verify()
    print(f"{1000 * statistics.median(samples):10.1f} us  {row_id}", file=sys.stderr)
    moved = keys.nbytes + values.nbytes + indices.nbytes
    return row_of(row_id, keys.numel(), moved, samples, PACKED_CALLS if options.packed else COLD_CALLS, host_secs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stdin", action="store_true", help="as for cub-bench; the ids always come from there")
    parser.add_argument("--size", type=int, default=128 * MIB, help="the most bytes of an input")
    parser.add_argument("--seed", type=int, default=42, help="of the input")
    parser.add_argument("--row-ms", type=int, default=40, help="how long to measure a row")
    parser.add_argument("--hot", action="store_true", help="do not flush the cache before each call")
    parser.add_argument("--packed", action="store_true", help="time calls back to back, with a warm cache")
    options = parser.parse_args()
    ids = [line.strip() for line in sys.stdin if re.match(r"topk/.*\bk: \d+, .*subalgo: rows", line)]
    if not ids:
        parser.error("no id is of a batch of rows; `primbench list --algo topk` prints them")
    if not torch.cuda.is_available():
        parser.exit(3, "no CUDA device\n")

    flushed = torch.empty(256 * MIB, dtype=torch.uint8, device="cuda")
    # An idle GPU needs a moment to raise its clocks.
    start = time.perf_counter()
    while time.perf_counter() - start < 0.3:
        flushed.zero_()
        torch.cuda.synchronize()

    rows = []
    for row_id in ids:
        try:
            rows.append(measure(row_id, flushed, options))
        except RuntimeError as error:
            print(f"       FAILED  {row_id}: {error}", file=sys.stderr)
    card = torch.cuda.get_device_properties(0)
    gpu = {"name": card.name, "arch": f"{card.major}.{card.minor}", "pci_bus_id": ""}
    print(f"PyTorch {torch.__version__} on {card.name}: {len(rows)} of {len(ids)} rows verified", file=sys.stderr)
    print(json.dumps(result_of(rows, options, gpu, torch.__version__, torch.version.cuda)))
    return int(len(rows) < len(ids))


if __name__ == "__main__":
    sys.exit(main())
