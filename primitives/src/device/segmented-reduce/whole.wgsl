// A whole workgroup totals one segment. A huge one has the totals of the blocks that lie within it, and only the items
// at its two ends are read.

fn share_of_blocks(blocks: vec2u) -> Value {
  let share = share_of(blocks.x, blocks.y - blocks.x, thread, THREADS);
  var total = identity();
  for (var first = share.x; first < share.z; first += 4u * share.y) {
    var totals: array<Value, 4>;
    for (var k = 0u; k < 4u; k++) {
      totals[k] = block_at(min(first + k * share.y, share.z - 1u));
    }
    for (var k = 0u; k < 4u; k++) {
      if (first + k * share.y < share.z) {
        total = combine(total, totals[k]);
      }
    }
  }
  return total;
}

// Only thread 0 gets the result.
fn total_of(bounds: vec2u) -> Value {
  let is_huge = HAS_BLOCKS && bounds.y - bounds.x > parameters.long;
  let blocks = (bounds + vec2u(parameters.block - 1u, 0u)) / parameters.block;
  let pieces = select(1u, 3u, is_huge);
  var total = identity();
  var share = identity();
  for (var piece = 0u; piece < pieces; piece++) {
    var more: Value;
    if (piece == 1u) {
      more = share_of_blocks(blocks);
    } else {
      let at_ends = select(vec2u(bounds.x, blocks.x * parameters.block), vec2u(blocks.y * parameters.block, bounds.y), piece > 0u);
      more = share_of_items(select(bounds, at_ends, is_huge), thread, THREADS);
    }
    // Where the order does not matter, the threads meet only after the last piece.
    if (COMMUTES && piece > 0u) {
      more = combine(share, more);
    }
    share = more;
    if (!COMMUTES || piece == pieces - 1u) {
      offer_to_total(share, THREADS);
      workgroupBarrier();
      if (HAS_LONG_STEPS && SCANS_GROUPS_BY_LANE) {
        let of_groups = scan_some_lanes(group_totals[min(lane, GROUPS - 1u)], GROUPS, thread < GROUPS);
        more = shuffle_value(of_groups, GROUPS - 1u);
      } else if (thread == 0u) {
        more = take_total(THREADS);
      }
      if (thread == 0u) {
        total = combine(total, more);
      }
      workgroupBarrier();
    }
  }
  return total;
}
