// The total of some items of another tile. Slow but small, since it seldom runs. Only the last tile ends early.
fn recompute(begin: u32, end: u32) -> Value {
  var total = identity();
  for (var item = max(begin, parameters.lead); item < end; item++) {
    total = combine(total, item_at(item));
  }
  return total;
}
