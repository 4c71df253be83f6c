alias Item = f32;

// WGSL cannot add floats atomically, so the tiles meet in pairs up a binary tree, with node n above 2n and 2n + 1.
// The first to reach a node leaves its sum there and ends; the second takes it along. No one waits, a single word
// carries all that is handed over, and the order of the additions is the same in every call.
fn add_to_total(tile_sum: f32, tile: u32) {
  var sum = tile_sum;
  for (var node = (part.all_tiles + tile) / 2; node > 0; node /= 2) {
    // Sums are stored inverted, so that zero means empty. The one NaN that would invert to zero becomes another NaN.
    let other = atomicExchange(&result[node], max(~bitcast<u32>(sum), 1));
    if other == 0 {
      return;
    }
    sum += bitcast<f32>(~other);
  }
  atomicStore(&result[0], bitcast<u32>(sum));
}
