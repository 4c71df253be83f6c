// The functions of values.wgsl and totals.wgsl where every value is 1. The totals follow from the heads alone.
fn total_of(tile: u32, round: u32, end: u32) -> Value {
  let heads = pack_heads[round];
  return Value(countOneBits(heads), countOneBits(real_in(pack_of(tile, round), end)) - pb_highest_bit(heads | 1u));
}

// Only the head before the window is still wanted. It may lie in another tile, or in another partition.
fn gather_totals(tile: u32, round: u32, end: u32, heads: u32, before: Value) {
  // In a later window, the pack that has that head gathers it.
  if (before.f0 == 0u && before.f1 > pack_of(tile, round) * PACK - tile * TILE) {
    gathered_heads[0] = pack_of(tile, round) * PACK - before.f1;
  }
}

fn total_in(slot: u32) -> u32 {
  return head_in(slot) - gathered_heads[slot];
}
