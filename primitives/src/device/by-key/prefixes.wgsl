// One workgroup turns the totals of the tiles into what comes before each, in an order that never varies.
fn work(workgroup: u32) {
  let share = (parameters.count + THREADS - 1u) / THREADS;
  let first = min(thread * share, parameters.count);
  let end = min(first + share, parameters.count);
  var total = identity();
  for (var tile = first; tile < end; tile++) {
    total = combine(total, noted_total(tile));
  }
  let inclusive = scan_lanes(total);
  let earlier_lanes = shuffle_value(inclusive, (lane - 1u) % LANES);
  offer_group_total(inclusive);
  workgroupBarrier();
  var running = take_group_scan().before;
  if (lane > 0u) {
    running = combine(running, earlier_lanes);
  }
  for (var tile = first; tile < end; tile++) {
    let own = noted_total(tile);
    note_total(tile, running);
    running = combine(running, own);
  }
}
