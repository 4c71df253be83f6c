// Bins between given edges, found by a binary search whose LEVELS tell how many edges an item reaches. The first
// NEAR_LEVELS are copied to workgroup memory one after the other, which spreads each over the banks.
var<workgroup> near_nodes: array<Key, (1u << NEAR_LEVELS)>;

// That which a search compares with, after the `turns` of the levels above. Those beyond the last edge repeat it.
fn edge_after(turns: u32, level: u32) -> Key {
  return ordered(edge_at(min(((2u * turns + 1u) << (LEVELS - 1u - level)) - 1u, parameters.bins)));
}

// Within a level, the first turn is the lowest bit of a node's place, so that a turn only sets a bit.
fn prepare_bins() {
  for (var node = thread + 1u; node < (1u << NEAR_LEVELS); node += THREADS) {
    let level = pb_highest_bit(node);
    near_nodes[node] = edge_after((reverseBits(node) >> 1u) >> (31u - level), level);
  }
  workgroupBarrier();
}

// An item below the first edge wraps around to NO_BIN.
fn bin_of(item: Item, which: u32) -> u32 {
  let form = ordered(as_edge(item));
  // In bytes of a word, which saves a shift at each level.
  var place = 0u;
  for (var level = 0u; level < NEAR_LEVELS; level++) { // unrolled
    if (!is_below(form, near_nodes[(1u << level) + place / 4u % (1u << level)])) {
      place |= 4u << level;
    }
  }
  var turns = reverseBits(place) >> (30u - NEAR_LEVELS);
  for (var level = NEAR_LEVELS; level < LEVELS; level++) {
    turns = 2u * turns + u32(!is_below(form, edge_after(turns, level)));
  }
  return turns - 1u;
}
