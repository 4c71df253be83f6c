// Copies the samples to the index. Needles that look sorted need only its first levels.

const PROBES = 32u;

var<workgroup> disorder: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let probed = thread * (parameters.needles / PROBES);
  if (thread < PROBES && probed + 1u < parameters.needles) {
    if (precedes(needles_at(probed + 1u, 1u)[0], needles_at(probed, 1u)[0])) {
      atomicStore(&disorder, 1u);
    }
  }
  workgroupBarrier();
  let last_depth = select(parameters.deep, parameters.shallow, atomicLoad(&disorder) == 0u);
  if (id.x == 0u) {
    store_depth(0u, last_depth);
  }
  let count = count_items();
  for (var slot = id.x + (1u << NODE); count > 0u && slot < 2u * level_start(last_depth); slot += grid.x * THREADS) {
    let level = pb_highest_bit(slot);
    let depth = select(level, parameters.root, level == NODE);
    if ((depth - parameters.root) % NODE == 0u) {
      let blocks = min(slot - (1u << level) + 1u, 1u << depth);
      store(slot, item_before(blocks << (parameters.bits - depth), count));
    }
  }
}
