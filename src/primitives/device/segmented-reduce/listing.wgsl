// Totals the short segments, and lists the long ones in `queue`, after their number. If one is huge, the word before
// that gets the end of the items, up to which the totals of blocks are then made.
fn work(workgroup: u32) {
  let segment = (workgroup * THREADS + thread) / TEAM;
  let left = total_if_short(segment, segment < parameters.segments);
  if (left.y > left.x) {
    atomicStore(&queue[2u + atomicAdd(&queue[1], 1u)], segment);
  }
  if (left.y - left.x > parameters.long) {
    atomicStore(&queue[0], parameters.start + count_items());
  }
}
