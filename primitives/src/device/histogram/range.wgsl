// Bins between given edges, found by a binary search whose LEVELS tell how many edges an item reaches. The first
// NEAR_LEVELS are copied to workgroup memory one after the other, which spreads each over the banks. Node n has the
// children 2n and 2n + 1.
var<workgroup> near_nodes: array<Key, (1u << NEAR_LEVELS)>;

// Nodes beyond the last edge repeat it.
fn edge_of(node: u32, level: u32) -> Key {
  let reached = (2u * (node - (1u << level)) + 1u) << (LEVELS - 1u - level);
  return ordered(edge_at(min(reached - 1u, parameters.bins)));
}

fn prepare_bins() {
  for (var node = thread + 1u; node < (1u << NEAR_LEVELS); node += THREADS) {
    near_nodes[node] = edge_of(node, pb_highest_bit(node));
  }
  workgroupBarrier();
}

// An item below the first edge wraps around to NO_BIN.
fn bin_of(item: Item, which: u32) -> u32 {
  let form = ordered(as_edge(item));
  // Four times the node, which saves a shift at each level.
  var at = 4u;
  for (var level = 0u; level < NEAR_LEVELS; level++) { // unrolled
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
  var node = at / 4u;
  for (var level = NEAR_LEVELS; level < LEVELS; level++) {
    node = 2u * node + u32(!is_below(form, edge_of(node, level)));
  }
  return node - (1u << LEVELS) - 1u;
}
