// Each thread loads PACKS packs of PACK items, and then writes them. Neighbouring threads have neighbouring packs.
// The items of the range are those from `lead` to `end`: the first pack starts early, so that stores are aligned.

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let first = (workgroup.y * grid.x + workgroup.x) * THREADS * PACKS + thread;
  let end = parameters.lead + count_items();
  var batch: array<input_Loaded, PACKS>;
  for (var k = 0u; k < PACKS; k++) { // unrolled
    batch[k] = input_load(first + k * THREADS);
  }
  for (var k = 0u; k < PACKS; k++) { // unrolled
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (SPARES_CHECKS && start >= parameters.lead && start + PACK <= end) {
      output_store(batch[k], pack, pb_low_bits(PACK));
    } else if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
}
