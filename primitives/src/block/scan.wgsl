// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

// What the earlier lanes have, and what all do.
struct Scanned {
  before: Value,
  total: Value,
}

// A subgroup skips the shuffles that it does not need, which leaves the multiprocessor to the one that all wait for.
// Other groups shuffle with barriers, so the code behind this must do no harm where it is not needed.
fn group_runs(is_needed: bool) -> bool {
  if (HAS_SUBGROUPS) {
    return is_needed;
  } else {
    return true;
  }
}

fn scan_step(value: Value, distance: u32, takes_part: bool) -> Value {
  let earlier = shuffle_value(value, (lane - distance) % LANES);
  var both = value;
  // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
  if (takes_part & (lane >= distance)) {
    both = combine(earlier, value);
  }
  return both;
}

// Inclusive, and right for the first `lanes` that `takes_part`. The others are spared the operator, which may be costly.
fn scan_lanes(value: Value, lanes: u32, takes_part: bool) -> Value {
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

fn scan_group(value: Value) -> Scanned {
  let inclusive = scan_lanes(value, LANES, true);
  var before = shuffle_value(inclusive, (lane - 1u) % LANES);
  if (lane == 0u) {
    before = identity();
  }
  return Scanned(before, shuffle_value(inclusive, LANES - 1u));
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
  let counts = (threads == THREADS) | (group * LANES < threads);
  if (group_runs(counts)) {
    offer_group_total(scan_lanes(value, LANES, counts));
  }
}

// Only thread 0 gets it.
fn take_total(threads: u32) -> Value {
  let groups = (threads + LANES - 1u) / LANES;
  var total = identity();
  if (BY_LANE && groups > FEW_GROUPS) {
    if (group_runs(group == 0u)) {
      total = shuffle_value(scan_lanes(group_totals[min(lane, GROUPS - 1u)], groups, thread < groups), groups - 1u);
    }
  } else if (thread == 0u) {
    total = group_totals[0];
    // With a plain bound, Dawn sees that the loop ends, and a compiler can unroll it.
    for (var other = 1u; other < GROUPS; other++) {
      if (other < groups) {
        total = combine(total, group_totals[other]);
      }
    }
  }
  return total;
}

// What the groups before each one offered, and then what all did. A barrier must follow `scan_groups`.
var<workgroup> before_groups: array<Value, GROUPS + 1u>;

// Thread 0 gets the total at once.
fn scan_groups() -> Value {
  var total = identity();
  if (thread == 0u) {
    before_groups[0] = total;
  }
  if (BY_LANE) {
    if (group_runs(group == 0u)) {
      let inclusive = scan_lanes(group_totals[min(lane, GROUPS - 1u)], GROUPS, thread < GROUPS);
      if (thread < GROUPS) {
        before_groups[thread + 1u] = inclusive;
      }
      total = shuffle_value(inclusive, GROUPS - 1u);
    }
  } else if (thread == 0u) {
    for (var other = 0u; other < GROUPS; other++) {
      total = combine(total, group_totals[other]);
      before_groups[other + 1u] = total;
    }
  }
  return total;
}
