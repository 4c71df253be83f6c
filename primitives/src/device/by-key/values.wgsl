// The values of a pack, of which only f1 is set. Those past the end come after all real ones, so they show in no
// result of the second sweep. Only a user's operator must be kept from them.
fn values_of(tile: u32, round: u32, end: u32) -> array<Value, PACK> {
  let pack = pack_of(tile, round);
  return real_values(tile_packs[round], pack, real_in(pack, end), TAKES_ANY_BITS);
}

// The total of a run up to and with `item`, the j-th of a pack.
fn with_item(total: Total, item: Total, heads: u32, j: u32) -> Total {
  var result = combine_items(total, item);
  if ((heads & (1u << j)) != 0u) {
    result = item;
  }
  return result;
}

fn total_among(items: array<Value, PACK>, heads: u32) -> Value {
  var total = items[0].f1;
  for (var j = 0u; j < PACK; j++) { // unrolled
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
  return Value(countOneBits(heads), total);
}

// With one path for both, a compiler would run the masking of a last tile in every tile.
fn total_of(tile: u32, round: u32, end: u32) -> Value {
  let pack = pack_of(tile, round);
  if (is_whole(tile, end)) {
    return total_among(pack_values(tile_packs[round], pack, end, true), pack_heads[round]);
  }
  return total_among(pack_values(tile_packs[round], pack, end, false), pack_heads[round]);
}
