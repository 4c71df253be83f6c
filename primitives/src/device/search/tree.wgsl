// A search takes the items for 2^bits, of which those past the end repeat the last. At a depth d they form 2^d equal
// blocks, and a block's sample is its last item. The index has the samples of every NODE-th depth from `root` on, so that
// one load, a node, gives those of all blocks within a block of the level above. It ends at `deep`, or for
// sorted needles at `shallow`, and its first word says which. `top` is its last level that fits workgroup memory.

// The last item before `position`, among those before `end`.
fn item_before(position: u32, end: u32) -> Item {
  return items_at(min(position - 1u, end - 1u), 1u)[0];
}

// The root is padded to a whole node.
fn level_start(depth: u32) -> u32 {
  return 1u << max(depth, NODE);
}
