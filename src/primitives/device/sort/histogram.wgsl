// Counts the digits of every pass in one reading of the keys. `bins` has RADIX words for each pass, cleared before.

var<workgroup> local_bins: array<atomic<u32>, PASSES * RADIX>;

fn count_digits(key: Key) {
  let form = ordered(key);
  for (var p = 0u; p < PASSES; p++) { // unrolled
    const shift = FIRST_BIT + 8u * p;
    let digit = digit_at(form, shift, pb_low_bits(min(END_BIT - shift, 8u)));
    atomicAdd(&local_bins[p * RADIX + digit], 1u);
  }
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let count = count_items();
  for (var first = workgroup.x * THREADS * ITEMS + thread; first < count; first += grid.x * THREADS * ITEMS) {
    var keys: array<Key, ITEMS>;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      keys[k] = keys_load(first + k * THREADS, first + k * THREADS < count);
    }
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      if (first + k * THREADS < count) {
        count_digits(keys[k]);
      }
    }
  }
  workgroupBarrier();
  for (var bin = thread; bin < PASSES * RADIX; bin += THREADS) {
    let total = atomicLoad(&local_bins[bin]);
    if (total != 0u) {
      atomicAdd(&bins[bin], total);
    }
  }
}
