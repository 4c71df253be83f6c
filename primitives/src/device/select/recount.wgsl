// This thread's share of the number that another, whole tile keeps. Slow but small, since it seldom runs.
fn recompute(tile: u32) -> u32 {
  var count = 0u;
  for (var item = tile * TILE + thread; item < (tile + 1u) * TILE; item += THREADS) {
    count += u32(keeps(true, item_before(item), item_at(item)) | (KEEPS_FIRST && item == 0u));
  }
  return count;
}
