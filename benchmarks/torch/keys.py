"""The keys of plugins/device-topk, to the bit. Only operators are used, so a position is an int or a tensor of int64."""

WORD = 0xFFFFFFFF
DRAWS = {0: 0, 100: 1, 81: 2, 54: 3, 34: 4, 20: 5}
CLUSTER = 1000


def scramble(x):
    x = (x ^ x >> 16) * 0x85EBCA6B & WORD
    x = (x ^ x >> 13) * 0xC2B2AE35 & WORD
    return x ^ x >> 16


def shape_of(meta, size):
    """The rows, their length and k. They shrink where the size holds fewer items."""
    size = meta.get("size", int(size * float(meta.get("size_factor", 1))))
    room = max(1, size // {"f32": 4, "half": 2}[meta["key_type"]])
    length = min(room, meta["row_length"])
    return min(meta["rows"], room // length), length, min(meta["k"], length)


def steps_at(position, meta, items, seed):
    """A key as a whole number of steps of 2^-13. A half then drops the last 13 bits of that as an f32."""
    salt = scramble((scramble(seed) + 2 * 0x9E3779B9) & WORD)
    order, draws = meta.get("input_order"), DRAWS[meta.get("entropy", 100)]
    if draws == 0:
        return position * 0
    if order == "sorted":
        return (position * (WORD // items) >> 8) - 2**23
    cluster = position // CLUSTER if order == "clustered" else position
    word = WORD
    for turn in range(draws):
        word = word & scramble(scramble(cluster) ^ scramble((salt + 4 * turn) & WORD))
    return ((word ^ 2**31) >> 8) - 2**23
