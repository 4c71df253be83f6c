// The workgroups share the long segments of the queue. A huge one has the totals of the blocks that lie within it, and
// only the items at its two ends are read.

struct Entry {
  is_real: u32,
  segment: u32,
  bounds: vec2u,
}

var<workgroup> shared_entry: Entry;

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
  var total = identity();
  for (var piece = 0u; piece < select(1u, 3u, is_huge); piece++) {
    var share: Value;
    if (piece == 1u) {
      share = share_of_blocks(blocks);
    } else {
      let at_ends = select(vec2u(bounds.x, blocks.x * parameters.block), vec2u(blocks.y * parameters.block, bounds.y), piece > 0u);
      share = share_of_items(select(bounds, at_ends, is_huge), thread, THREADS);
    }
    offer_to_total(share, THREADS);
    workgroupBarrier();
    if (thread == 0u) {
      total = combine(total, take_total(THREADS));
    }
    workgroupBarrier();
  }
  return total;
}

fn work(workgroup: u32) {
  for (var place = workgroup; place < parameters.segments; place += parameters.workgroups) {
    if (thread == 0u) {
      let segment = min(atomicLoad(&queue[2u + place]), parameters.segments - 1u);
      shared_entry = Entry(u32(place < atomicLoad(&queue[1])), segment, bounds_of(segment, count_items()));
    }
    let entry = workgroupUniformLoad(&shared_entry);
    if (entry.is_real == 0u) {
      return;
    }
    let total = total_of(entry.bounds);
    if (thread == 0u) {
      store_total(entry.segment, total);
    }
  }
}
