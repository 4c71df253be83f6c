"""Names and JSON in the layout of AMD's primbench 4.0.0, as cub-bench writes them."""

import socket
import statistics
from datetime import datetime, timezone


def meta_of(row_id):
    algo, _, name = row_id.strip().partition("/")
    pairs = (entry.partition(": ") for entry in name.split(", "))
    own = {key: int(value) if value.isdigit() else value for key, _, value in pairs}
    return {"algo": algo, "cfg": "default", "lvl": "device", **own}


def row_of(row_id, items, bytes_moved, samples_ms, calls_per_batch, host_secs):
    """Only a row that passed its check is written."""
    ms = statistics.median(samples_ms)
    return {
        "name": row_id.partition("/")[2],
        "bytes_per_second": bytes_moved / ms * 1000,
        "items_per_second": items / ms * 1000,
        "bytes_per_item": bytes_moved // items,
        "items": items,
        "noise_timeout": False,
        "noise_percent": 100 * statistics.stdev(samples_ms) / statistics.mean(samples_ms),
        "meta": meta_of(row_id),
        "elapsed_secs": {"host": host_secs, "gpu": sum(samples_ms) * calls_per_batch / 1000},
        "calls": {
            "kernel_calls_per_batch": calls_per_batch,
            "ms_per_batch": ms * calls_per_batch,
            "batches": len(samples_ms),
            "kernel_calls": len(samples_ms) * calls_per_batch,
        },
        "verified": True,
    }


def result_of(rows, options, gpu, torch_version, cuda_version):
    """A row ends after a fixed time, not at a noise level, and nothing waits for a temperature."""
    general = {
        "algorithm": "topk",
        "specialization_count": len(rows),
        "library_build_type": "release",
        "gpu": gpu,
        "backend": {
            "name": "cuda",
            "runtime_version": cuda_version,
            "driver_version": "",
            "compiler": {"name": "PyTorch", "version": torch_version},
        },
        "host_name": socket.gethostname(),
        "date": datetime.now(timezone.utc).isoformat(timespec="seconds"),
    }
    settings = {
        "size": options.size,
        "hot": options.hot or options.packed,
        "seed": options.seed,
        "json_out": "-",
        "csv_out": "",
        "filter": "",
        "dry": False,
        "min_gpu_ms_per_batch": options.row_ms / 10,
        "min_secs": options.row_ms / 1000,
        "noise_timeout_secs": options.row_ms / 1000,
        "batch_window_size": 10,
        "noise_tolerance_percent": 100,
        "min_gpu_temp": 0,
        "max_gpu_temp": 100,
        "max_warming_secs": 60,
        "max_cooling_secs": 60,
        "output_batches": False,
        "spaces_per_indent": 0,
        "stream_blocking_timeout_secs": 1,
    }
    elapsed = {side: sum(row["elapsed_secs"][side] for row in rows) for side in ("host", "gpu")}
    return {
        "context": {
            "results_version": "4.0.0",
            "general": general,
            "settings": settings,
            "custom_settings": {"packed": options.packed},
            "flags": {"sync": False},
        },
        "specializations": [{"index": index, **row} for index, row in enumerate(rows)],
        "summary": {"noise_timeouts": 0, "elapsed_secs": elapsed},
    }
