// A counting sort of the first `count` slots, for keys of one byte without values. FLIP makes a byte order as its key does.

// Of each byte, and then of each sixteen.
var<workgroup> byte_counts: array<atomic<u32>, 272>;

fn count_slots(count: u32) {
  for (var bin = thread; bin < 272u; bin += THREADS) {
    atomicStore(&byte_counts[bin], 0u);
  }
  workgroupBarrier();
  for (var place = thread; place < count; place += THREADS) {
    atomicAdd(&byte_counts[(slots[place][0] ^ FLIP) & 255u], 1u);
  }
  workgroupBarrier();
  for (var bin = thread; bin < 256u; bin += THREADS) {
    atomicAdd(&byte_counts[256u + bin / 16u], atomicLoad(&byte_counts[bin]));
  }
  workgroupBarrier();
  // The bins before `next` fill the places before `end`.
  var next = 0u;
  var end = 0u;
  var after = 0u;
  for (var sixteen = 0u; sixteen < 16u; sixteen++) {
    after += atomicLoad(&byte_counts[256u + sixteen]);
    if (after <= thread * ITEMS) {
      next += 16u;
      end = after;
    }
  }
  for (var place = thread * ITEMS; place < min(thread * ITEMS + ITEMS, count); place++) {
    while (end <= place) {
      end += atomicLoad(&byte_counts[next]);
      next++;
    }
    slots[place][0] = (next - 1u) ^ FLIP;
  }
  workgroupBarrier();
}
