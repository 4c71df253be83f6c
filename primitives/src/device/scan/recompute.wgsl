// This thread's share of another tile's total. Slow but small, since it seldom runs. Only the last tile ends early.
fn recompute(tile: u32) -> Value {
  let first = tile * TILE + thread * (ROUNDS * PACK);
  var total = identity();
  for (var item = max(first, parameters.lead); item < first + ROUNDS * PACK; item++) {
    total = combine(total, item_at(item));
  }
  return total;
}
