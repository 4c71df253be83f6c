// Each thread copies a sample to the index.

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let number = id.y * grid.x * THREADS + id.x;
  let count = count_items();
  let depth = pb_highest_bit(number);
  let is_kept = depth < TOP || (depth > TOP && (depth - TOP) % NODE == 0u);
  if (count > 0u && number > 0u && depth <= parameters.sample_bits && is_kept) {
    store(number, sample_of(number, count));
  }
}
