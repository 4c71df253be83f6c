// Each thread notes the last item of a tile.

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let tile = id.y * grid.x * THREADS + id.x;
  let end = parameters.lead + count_items();
  if (end > parameters.lead && tile <= (end - 1u) / TILE) {
    seam_store(array(value_at(min((tile + 1u) * TILE, end) - 1u)), tile, 1u);
  }
}
