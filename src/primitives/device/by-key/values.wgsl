// The values of a pack, of which only f1 is set, and their total.
fn values_of(tile: u32, round: u32, end: u32) -> array<Value, PACK> {
  return pack_values(tile_packs[round], pack_of(tile, round), end, is_whole(tile, end));
}

// The total of a run up to and with `item`, the j-th of a pack.
fn with_item(total: Total, item: Total, heads: u32, j: u32) -> Total {
  var result = combine_items(total, item);
  if ((heads & (1u << j)) != 0u) {
    result = item;
  }
  return result;
}

fn total_of(tile: u32, round: u32, end: u32) -> Value {
  let heads = pack_heads[round];
  let items = values_of(tile, round, end);
  var total = items[0].f1;
  for (var j = 0u; j < PACK; j++) { // unrolled
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
  return Value(countOneBits(heads), total);
}
