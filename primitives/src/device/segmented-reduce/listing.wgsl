// Totals the short segments, and queues the long ones.
fn work(workgroup: u32) {
  let segment = (workgroup * THREADS + thread) / team_lanes();
  let left = total_if_short(segment, segment < parameters.segments);
  if (left.y > left.x) {
    enqueue(segment);
  }
}
