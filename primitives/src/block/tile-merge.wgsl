// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one. Whatever `slot_precedes` says, the slots only change places.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<Slot, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// Set where the threads' paths do not join, which takes unsorted runs or an inconsistent order. Nothing moves after that.
var<workgroup> paths_differ: atomic<u32>;

fn slots_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, slots[a], slots[b]);
}

fn put_slots(own: array<Slot, ITEMS>, first: u32, end: u32) {
  let count = max(end, first) - first;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
  workgroupBarrier();
}

// Merges the runs that meet at `middle`. This thread fills ITEMS places from `first`, and the next thread those after.
fn merge_slots(begin: u32, middle: u32, end: u32, first: u32) {
  let has_work = (begin < middle) & (middle < end) & (first < end);
  var a = 0u;
  if (has_work) {
    a = slots_path(begin, middle, end, first);
    path_starts[thread] = a;
  }
  workgroupBarrier();
  var merged: array<Slot, ITEMS>;
  if (has_work) {
    var b = middle + first - a;
    var of_a = slots[a];
    var of_b = slots[b];
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
    if (first + ITEMS < end && a != path_starts[thread + 1u]) {
      atomicStore(&paths_differ, 1u);
    }
  }
  workgroupBarrier();
  put_slots(merged, first, select(0u, end, has_work & (atomicLoad(&paths_differ) == 0u)));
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
  workgroupBarrier();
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
