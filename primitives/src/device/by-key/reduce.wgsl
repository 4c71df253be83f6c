// The second sweep of a reduce by key. At each head the run before it is complete. The heads gather in the slots of
// workgroup memory, a window at a time, so that their keys and those totals leave side by side.
const SLOTS = THREADS * SLOTS_OF_THREAD;

// The head before the window, the item of each slot's head, and one word for those of other windows.
var<workgroup> gathered_heads: array<u32, SLOTS + 2u>;

fn head_in(slot: u32) -> u32 {
  return gathered_heads[slot + 1u];
}

// `slot` is that of the pack's first head.
fn gather_heads(pack: u32, heads: u32, slot: u32) {
  var next = slot + 1u;
  for (var left = heads; left != 0u; left &= left - 1u) {
    gathered_heads[min(next, SLOTS + 1u)] = pack * PACK + pb_lowest_bit(left);
    next++;
  }
}

// The very last run has no head after it.
fn finish_input(all: Value) {
  if (ENDS_INPUT && !ONLY_TOTALS && all.f0 > 0u) {
    store_last(store_last_Results(all.f1), all.f0 - skipped_totals(), 1u);
  }
}

// The very first head has no run before it.
fn skipped_totals() -> u32 {
  return max(least_carry(), 1u);
}

fn write_results(tile: u32, count: u32, all_heads: u32, heads_before: u32, before_group: Value) {
  for (var done = 0u; done < all_heads; done += SLOTS) {
    if (done > 0u) {
      workgroupBarrier();
    }
    let first = heads_before + done;
    for (var k = 0u; k < ROUNDS; k++) { // unrolled
      // This adds 0, but keeps a compiler from working out every item's total before the loop, in a register each.
      let heads = pack_heads[k] + done * parameters.lead;
      if (heads != 0u) {
        let before = combine(before_group, in_group[k]);
        gather_heads(pack_of(tile, k), heads, before.f0 - first);
        gather_totals(tile, k, count, heads, Value(before.f0 - first, before.f1));
      }
    }
    workgroupBarrier();
    let slots = min(all_heads - done, SLOTS);
    keys_drain(first - least_carry(), 0u, slots);
    totals_drain(first - skipped_totals(), u32(first == 0u), slots);
  }
}
