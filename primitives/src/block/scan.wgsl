// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

fn scan_step(value: Value, distance: u32, takes_part: bool) -> Value {
  let earlier = shuffle_value(value, (lane - distance) % LANES);
  var both = value;
  // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
  if (takes_part & (lane >= distance)) {
    both = combine(earlier, value);
  }
  return both;
}

// Right for the first `lanes` of a group that `takes_part`. The others are spared the operator, which may be costly.
fn scan_some_lanes(value: Value, lanes: u32, takes_part: bool) -> Value {
  var inclusive = value;
  if (HAS_LONG_STEPS) {
    for (var distance = 1u; distance < min(lanes, LANES); distance *= 2u) {
      inclusive = scan_step(inclusive, distance, takes_part);
    }
  } else {
    for (var step = 0u; step < STEPS; step++) { // unrolled
      inclusive = scan_step(inclusive, 1u << step, ((1u << step) < lanes) & takes_part);
    }
  }
  return inclusive;
}

fn scan_lanes(value: Value) -> Value {
  return scan_some_lanes(value, LANES, true);
}

// A total over the workgroup has two steps: offer and take. The caller puts a barrier between them, and another
// before the next offer. It mostly has those barriers anyway.
var<workgroup> group_totals: array<Value, GROUPS>;

// Only the last lane's value counts.
fn offer_group_total(total: Value) {
  if (lane == LANES - 1u) {
    group_totals[group] = total;
  }
}

// Only the first `threads` count. The others must offer the identity.
fn offer_to_total(value: Value, threads: u32) {
  offer_group_total(scan_some_lanes(value, LANES, (threads == THREADS) | (group * LANES < threads)));
}

fn take_total(threads: u32) -> Value {
  var total = group_totals[0];
  // With a plain bound, Dawn sees that the loop ends, and a compiler can unroll it.
  for (var other = 1u; other < GROUPS; other++) {
    if (other * LANES < threads) {
      total = combine(total, group_totals[other]);
    }
  }
  return total;
}

struct GroupScan {
  before: Value,
  total: Value,
}

// What the groups before this one offered, and what all did.
fn take_group_scan() -> GroupScan {
  var sums = GroupScan(identity(), group_totals[0]);
  if (SCANS_GROUPS_BY_LANE) {
    let inclusive = scan_some_lanes(group_totals[min(lane, GROUPS - 1u)], GROUPS, lane < GROUPS);
    let before = shuffle_value(inclusive, max(group, 1u) - 1u);
    if (group > 0u) {
      sums.before = before;
    }
    return GroupScan(sums.before, shuffle_value(inclusive, GROUPS - 1u));
  }
  for (var other = 1u; other < GROUPS; other++) {
    if (other == group) {
      sums.before = sums.total;
    }
    sums.total = combine(sums.total, group_totals[other]);
  }
  return sums;
}
