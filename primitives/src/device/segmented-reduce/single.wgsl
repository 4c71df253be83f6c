// Each workgroup totals one segment.
var<workgroup> shared_bounds: vec2u;

fn work(segment: u32) {
  if (thread == 0u) {
    shared_bounds = bounds_of(segment, count_items());
  }
  let bounds = workgroupUniformLoad(&shared_bounds);
  if (QUEUES_HUGE && bounds.y - bounds.x > parameters.long) {
    if (thread == 0u) {
      enqueue(segment, bounds);
    }
    return;
  }
  let total = total_of(bounds);
  if (thread == 0u) {
    store_total(segment, total);
  }
}
