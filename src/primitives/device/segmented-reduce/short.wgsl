// A team of TEAM lanes totals one segment, unless that is long. Long ones are listed in `queue`, after their number.
// If one is huge, the word before that gets the end of the items, up to which the totals of blocks are then made.
fn work(workgroup: u32) {
  let count = count_items();
  let member = lane % TEAM;
  let segment = (workgroup * THREADS + thread) / TEAM;
  let is_real = segment < parameters.segments;
  let bounds = bounds_of(min(segment, parameters.segments - 1u), count);
  let is_short = bounds.y - bounds.x <= parameters.short;
  var total = share_of_items(select(vec2u(), bounds, is_real & is_short), member, TEAM);
  for (var step = 0u; step < TEAM_STEPS; step++) { // unrolled
    let earlier = shuffle_value(total, (lane - (1u << step)) % LANES);
    if (member >= (1u << step)) {
      total = combine(earlier, total);
    }
  }
  if (!is_real | (member != TEAM - 1u)) {
    return;
  }
  if (is_short) {
    store_total(segment, total);
    return;
  }
  atomicStore(&queue[2u + atomicAdd(&queue[1], 1u)], segment);
  if (bounds.y - bounds.x > parameters.long) {
    atomicStore(&queue[0], parameters.start + count);
  }
}
