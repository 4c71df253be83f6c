// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<Slot, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// With CHECKS, it is set where the threads' paths do not join. That takes unsorted runs or an inconsistent order, and
// puts some slots in place of others.
var<workgroup> paths_differ: atomic<u32>;
// The unused slots between two runs.
var<private> gap: u32;

fn slots_precedes(b: u32, a: u32) -> bool {
  return slot_precedes(true, slots[b + gap], slots[a]);
}

fn put_slots(own: array<Slot, ITEMS>, first: u32, end: u32) {
  if (first < end) {
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
  }
  workgroupBarrier();
}

// Merges two runs into the places from `begin` to `end`, as if they met at `middle`. They lie `shifts` further on. This
// thread fills ITEMS places from `first`, and the next thread those after.
fn merge_shifted(begin: u32, middle: u32, end: u32, first: u32, shifts: vec2u) {
  let merges = (begin < middle) & (middle < end) & (first < end);
  let shift = select(shifts.y, shifts.x, begin < middle);
  let moves = merges | ((first < end) & (shift != 0u));
  var merged: array<Slot, ITEMS>;
  var a = 0u;
  if (merges) {
    let ends = vec2u(middle, end) + shifts;
    gap = shifts.y - shift;
    a = slots_path(begin + shift, ends.x, end + shift, first + shift);
    if (CHECKS) {
      path_starts[thread] = a;
    }
    var b = ends.x + first + shifts.y - a;
    var of_a = slots[a];
    var of_b = slots[b];
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
  } else if (moves) {
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
  }
  workgroupBarrier();
  if (CHECKS && merges && first + ITEMS < end && a != path_starts[thread + 1u]) {
    atomicStore(&paths_differ, 1u);
  }
  put_slots(merged, first, select(0u, end, moves));
}

fn merge_slots(begin: u32, middle: u32, end: u32, first: u32) {
  merge_shifted(begin, middle, end, first, vec2u());
}

// Consecutive threads sort the slots from `begin` to `end`, and this is the `member`-th of them. No range is longer than
// `longest`, which is the same for all. Each thread sorts its own by odd-even transposition, and then runs merge in pairs.
fn sort_slots(begin: u32, end: u32, member: u32, longest: u32) {
  let first = min(begin + member * ITEMS, THREADS * ITEMS);
  var own: array<Slot, ITEMS>;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    own[k] = slots[first + k];
  }
  for (var sweep = 0u; sweep < ITEMS; sweep += 2u) {
    for (var parity = 0u; parity < PARITIES; parity++) { // unrolled
      for (var k = 0u; k < PAIRS; k++) { // unrolled
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
  }
  if (PACKED) {
    workgroupBarrier();
  }
  put_slots(own, first, end);
  for (var level = 0u; level < LEVELS; level++) {
    let run = ITEMS << level;
    if (run >= longest) {
      break;
    }
    let pair = begin + (member >> (level + 1u)) * 2u * run;
    merge_slots(pair, min(pair + run, end), min(pair + 2u * run, end), first);
  }
}
