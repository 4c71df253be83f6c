// A team of lanes totals one segment, unless that is long. Then one of them gets its bounds, and the others none.
fn total_if_short(segment: u32, is_real: bool) -> vec2u {
  let member = lane % team_lanes();
  let bounds = bounds_of(min(segment, parameters.segments - 1u), count_items());
  let is_short = bounds.y - bounds.x <= parameters.short;
  var total = share_of_items(select(vec2u(), bounds, is_real & is_short), member, team_lanes());
  for (var step = 0u; step < TEAM_STEPS; step++) { // unrolled
    let earlier = shuffle_value(total, (lane - (1u << step)) % LANES);
    if (member >= (1u << step)) {
      total = combine(earlier, total);
    }
  }
  let speaks = is_real & (member == team_lanes() - 1u);
  if (speaks & is_short) {
    store_total(segment, total);
  }
  return select(vec2u(), bounds, speaks & !is_short);
}
