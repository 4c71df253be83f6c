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

fn open_tile(tile: u32, carry: u32) -> Opened {
  // The host cannot know which chunks of a long output the carry points into, so it tries each pair that it may.
  if (TRIES_CHUNKS) {
    if (thread == 0u) {
      shared_carry = carry;
    }
    let carried = workgroupUniformLoad(&shared_carry);
    if (carried < least_carry() || carried > most_carry()) {
      return Opened();
    }
  }
  let count = count_uniformly(thread);
  if (LIMITED && tile > last_tile(count)) {
    skip_tile(tile);
    return Opened();
  }
  item_count = count;
  request_states(tile);
  return Opened(true, count);
}
