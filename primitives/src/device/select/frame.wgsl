// Long inputs run as several partitions. Each leaves the number kept so far, the carry, in the header of the next.

struct Opened {
  has_work: bool,
  // The items of the partition.
  count: u32,
}

var<workgroup> shared_carry: u32;

// Without items, the first tile still passes the count on.
fn last_tile(count: u32) -> u32 {
  return (max(count, 1u) - 1u) / TILE;
}

// It has no early return. FXC would take its result for uninitialised, and refuse the barriers that depend on it.
fn open_tile(tile: u32, carry: u32) -> Opened {
  let count = count_uniformly(thread);
  item_count = count;
  if (TRIES_CHUNKS || LIMITED) {
    var has_work = true;
    // The host cannot know which chunks of a long output the carry points into, so it tries each pair that it may.
    if (TRIES_CHUNKS) {
      if (thread == 0u) {
        shared_carry = carry;
      }
      let carried = workgroupUniformLoad(&shared_carry);
      has_work = carried >= least_carry() && carried <= most_carry();
    }
    if (LIMITED && has_work && tile > last_tile(count)) {
      skip_tile(tile);
      has_work = false;
    }
    if (has_work) {
      request_states(tile);
    }
    return Opened(has_work, count);
  } else {
    request_states(tile);
    return Opened(true, count);
  }
}
