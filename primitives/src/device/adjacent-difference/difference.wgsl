// Each thread loads PACKS packs of PACK items, and the item before each pack, which its neighbour loads too.
// The items of the range are those from `lead` to `end`: the first pack starts early, so that stores are aligned.

// Its `values` start with the item before the pack.
fn write_pack(values: array<Value, PACK + 1u>, pack: u32, real: u32, seam: Value) {
  let paired = real & ~select(0u, 1u << parameters.lead, pack == 0u);
  var results: output_store_Results;
  for (var j = 0u; j < PACK; j++) { // unrolled
    results[j] = difference((paired & (1u << j)) != 0u, values[j + 1u], values[j]);
  }
  if (paired != real) {
    var first = values[1];
    for (var j = 0u; j < PACK; j++) { // unrolled
      if (j == parameters.lead) {
        first = values[j + 1u];
      }
    }
    var result = alone(first);
    if (HAS_SEAMS && parameters.continues != 0u) {
      result = difference(true, first, seam);
    }
    for (var j = 0u; j < PACK; j++) { // unrolled
      if (j == parameters.lead) {
        results[j] = result;
      }
    }
  }
  output_store(results, pack, real);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let tile = workgroup.y * grid.x + workgroup.x;
  let first = tile * THREADS * PACKS + thread;
  let end = parameters.lead + count_items();
  let seam = seam_at(tile);
  var batch: array<input_Loaded, PACKS>;
  for (var k = 0u; k < PACKS; k++) { // unrolled
    batch[k] = input_load(first + k * THREADS);
  }
  if (HAS_SEAMS) {
    storageBarrier();
  }
  for (var k = 0u; k < PACKS; k++) { // unrolled
    let pack = first + k * THREADS;
    if (pack * PACK < end) {
      let real = pb_low_bits(end - pack * PACK) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      let opens_tile = k == 0u && thread == 0u;
      var values = values_of(batch[k], pack, real, pack > 0u && !(HAS_SEAMS && opens_tile));
      if (HAS_SEAMS && opens_tile) {
        values[0] = seam;
      }
      write_pack(values, pack, real, seam);
    }
  }
}
