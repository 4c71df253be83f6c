// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

fn scan_lanes(value: Value) -> Value {
  var inclusive = value;
  for (var step = 0u; step < STEPS; step++) { // unrolled
    let earlier = shuffle_value(inclusive, (lane - (1u << step)) % LANES);
    if (lane >= (1u << step)) {
      inclusive = combine(earlier, inclusive);
    }
  }
  return inclusive;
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

fn offer_to_total(value: Value) {
  offer_group_total(scan_lanes(value));
}

// What the first `threads` offered. Any others must have offered the identity.
fn take_total(threads: u32) -> Value {
  var total = group_totals[0];
  for (var other = 1u; other * LANES < threads; other++) {
    total = combine(total, group_totals[other]);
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
  for (var other = 1u; other < GROUPS; other++) {
    if (other == group) {
      sums.before = sums.total;
    }
    sums.total = combine(sums.total, group_totals[other]);
  }
  return sums;
}
