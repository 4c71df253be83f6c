// Does what tiles.wgsl does, for a small k and spans of any length. The threads form `parameters.groups` groups, and at
// least k entries reach the k-th best of their bests. Few more do, as a rule, so those are listed and ranked.

var<workgroup> bests: array<Slot, THREADS>;
var<workgroup> listed: array<Slot, ROOM>;
var<workgroup> ranks: array<atomic<u32>, ROOM>;
var<workgroup> bound: Slot;
var<workgroup> passed: atomic<u32>;

// Leaves the number of better entries for each of the first `count` in the list. Several threads share each entry.
fn rank_listed(count: u32) {
  let some = max(count, 1u);
  let sharers = THREADS / some;
  let entry = listed[thread % some];
  var rank = 0u;
  let start = select(count, thread / some * AT_ONCE, thread / some < sharers);
  for (var first = start; first < count; first += sharers * AT_ONCE) {
    for (var k = 0u; k < AT_ONCE; k++) { // unrolled
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
  }
  if (rank > 0u) {
    atomicAdd(&ranks[thread % some], rank);
  }
  workgroupBarrier();
}

fn work(workgroup: u32) {
  open_rows();
  let row = (parameters.first_workgroup + workgroup) / parameters.spans;
  let span = (parameters.first_workgroup + workgroup) % parameters.spans;
  let begin = span * parameters.span;
  let end = min(begin + parameters.span, parameters.length);

  var best = Slot();
  for (var first = begin + thread; first < end; first += THREADS * ITEMS) {
    let loaded = entries_at(row, first, end);
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
  }
  bests[thread] = best;
  workgroupBarrier();
  var count = parameters.groups;
  if (thread < count) {
    var of_group = best;
    for (var other = thread + count; other < THREADS; other += count) {
      of_group = either(of_group, bests[other], slot_precedes(true, bests[other], of_group));
    }
    listed[thread] = of_group;
  }
  workgroupBarrier();

  // If more pass than the list holds, the next round lists one in 2^shift of them, whose k-th best is a higher bound.
  var shift = 0u;
  var is_complete = false;
  loop {
    rank_listed(count);
    let own = either(Slot(), listed[thread % ROOM], thread < count);
    var rank = thread;
    if (thread < count) {
      rank = atomicLoad(&ranks[thread]);
      atomicStore(&ranks[thread], 0u);
    }
    if (is_complete) {
      if (rank < min(parameters.kept, end - begin)) {
        put(row * parameters.stride + span * parameters.kept + rank, own);
      }
      break;
    }
    if (rank + 1u == parameters.kept && own[0] != 0u) {
      bound = own;
    }
    if (thread == 0u) {
      atomicStore(&passed, 0u);
    }
    workgroupBarrier();
    let least = bound;
    for (var first = select(end, begin + thread, reaches(best, least)); first < end; first += THREADS * ITEMS) {
      let loaded = entries_at(row, first, end);
      for (var k = 0u; k < ITEMS; k++) { // unrolled
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
    }
    let total = uniform_passed();
    count = (total + (1u << shift) - 1u) >> shift;
    is_complete = count <= ROOM && shift == 0u;
    if (count <= ROOM) {
      shift = 0u;
    } else {
      shift = firstLeadingBit((total - 1u) / ROOM) + 1u;
      count = 0u;
    }
  }
}
