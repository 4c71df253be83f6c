// Gives each block of a row an entry, with its best key and the index of its first item. A team of threads takes a block.

var<workgroup> bests: array<Slot, THREADS>;

// The low words do not count yet.
fn better(a: Slot, b: Slot) -> Slot {
  var best = either(a, b, slot_precedes(true, b, a));
  if (KEY_WORDS == 1u) {
    best[1] = max(a[1], b[1]);
  }
  best[0] = 0u;
  return best;
}

fn work(workgroup: u32) {
  let team = 1u << parameters.team_bits;
  let member = thread & (team - 1u);
  let teams = THREADS >> parameters.team_bits;
  let block = (parameters.first_workgroup + workgroup) * teams + (thread >> parameters.team_bits);
  let row = block / parameters.blocks;
  let column = (block - row * parameters.blocks) * team * ROUNDS * PACK;
  let first = row * parameters.row_length + column;
  let end = min((row + 1u) * parameters.row_length, count_items());

  var best = Slot();
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let pack = first / PACK + k * team + member;
    let real = pb_low_bits(end - min(end, pack * PACK));
    let keys = keys_at(pack, real);
    for (var j = 0u; j < PACK; j++) { // unrolled
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(Slot(), entry, (real & (1u << j)) != 0u));
    }
  }
  for (var step = team / 2u; step > 0u; step /= 2u) {
    if (member >= step && member < 2u * step) {
      bests[thread] = best;
    }
    workgroupBarrier();
    if (member < step) {
      best = better(best, bests[thread + step]);
    }
  }
  if (member == 0u && row < parameters.rows) {
    best[0] = select(0u, 2u * (parameters.distance - column), first < end);
    put(block, best);
  }
}
