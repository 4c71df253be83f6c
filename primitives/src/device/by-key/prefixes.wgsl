// One workgroup turns the totals of the tiles into what comes before each, in an order that never varies.
fn work(workgroup: u32) {
  let share = (parameters.count + THREADS - 1u) / THREADS;
  let first = min(thread * share, parameters.count);
  let end = min(first + share, parameters.count);
  var total = identity();
  for (var tile = first; tile < end; tile++) {
    total = combine(total, noted_total(tile));
  }
  let in_group = scan_group(total);
  offer_group_total(in_group.total);
  workgroupBarrier();
  scan_groups();
  workgroupBarrier();
  var running = combine(before_groups[group], in_group.before);
  for (var tile = first; tile < end; tile++) {
    let own = noted_total(tile);
    note_total(tile, running);
    running = combine(running, own);
  }
}
