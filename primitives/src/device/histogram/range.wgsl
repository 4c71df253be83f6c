// Bins between given edges, found by a binary search. Node n of its tree has the children 2n and 2n + 1, and the leaves
// below LEVELS of nodes are the bins. The first NEAR_LEVELS are copied to workgroup memory in that order, which spreads
// each level over the banks.
var<workgroup> near_nodes: array<Key, (1u << NEAR_LEVELS)>;
var<private> outer_edges: array<Key, 2>;

// Nodes beyond the bins have the last edge, which no counted item reaches.
fn edge_of(node: u32, level: u32) -> Key {
  let edge = (2u * (node - (1u << level)) + 1u) << (LEVELS - 1u - level);
  return ordered(edge_at(min(edge, parameters.bins)));
}

fn prepare_bins() {
  for (var node = thread + 1u; node < (1u << NEAR_LEVELS); node += THREADS) {
    near_nodes[node] = edge_of(node, pb_highest_bit(node));
  }
  outer_edges = array(ordered(edge_at(0u)), ordered(edge_at(parameters.bins)));
  workgroupBarrier();
}

fn bin_of(item: Item, which: u32) -> u32 {
  let form = ordered(as_edge(item));
  var node = 1u;
  for (var level = 0u; level < NEAR_LEVELS; level++) { // unrolled
    node = 2u * node + u32(!is_below(form, near_nodes[node]));
  }
  for (var level = NEAR_LEVELS; level < LEVELS; level++) {
    node = 2u * node + u32(!is_below(form, edge_of(node, level)));
  }
  return select(node - (1u << LEVELS), NO_BIN, is_below(form, outer_edges[0]) | !is_below(form, outer_edges[1]));
}
