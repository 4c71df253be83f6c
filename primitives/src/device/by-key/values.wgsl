// The values of a pack, of which only f1 is set. Those past the end come after all real ones, so they show in no
// result of the second sweep. Only a user's operator must be kept from them.
fn values_of(tile: u32, round: u32, end: u32) -> array<Value, PACK> {
  let pack = pack_of(tile, round);
  return real_values(tile_packs[round], pack, real_in(pack, end), TAKES_ANY_BITS);
}

fn bare(values: array<Value, PACK>) -> array<Total, PACK> {
  var items: array<Total, PACK>;
  for (var j = 0u; j < PACK; j++) { // unrolled
    items[j] = values[j].f1;
  }
  return items;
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

// For the second sweep of a reduce, the total up to each item within its run and its pack.
var<private> held_totals: array<array<Total, PACK>, ROUNDS>;

fn total_of(tile: u32, round: u32, end: u32) -> Value {
  let pack = pack_of(tile, round);
  let heads = pack_heads[round];
  if (HOLDS_TOTALS) {
    var totals = bare(pack_values(tile_packs[round], pack, end, is_whole(tile, end)));
    if (ROLLS) {
      totals = running_totals(totals[0], totals, false, false, heads | 1u, false, totals[0]);
    } else {
      for (var j = 0u; j < PACK; j++) { // unrolled
        if (j > 0u) {
          totals[j] = with_item(totals[j - 1u], totals[j], heads, j);
        }
      }
    }
    held_totals[round] = totals;
    return Value(countOneBits(heads), totals[PACK - 1u]);
  } else if (SUMS_PACKS) {
    let items = real_values(tile_packs[round], pack, real_in(pack, end) & ~pb_low_bits(pb_highest_bit(heads | 1u)), false);
    return Value(countOneBits(heads), pack_sum(bare(items)));
  } else if (is_whole(tile, end)) {
    // With one path for both, a compiler would run the masking of a last tile in every tile.
    return total_among(pack_values(tile_packs[round], pack, end, true), heads);
  } else {
    return total_among(pack_values(tile_packs[round], pack, end, false), heads);
  }
}
