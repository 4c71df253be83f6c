// How a group marks items, with subgroups. marks-portable.wgsl has the same function for any device.

// Marks the kept items of a slot of single items.
fn mark_slot(rounds: u32, round: u32, keep: bool) {
  let place = place_in(rounds, round);
  let ballot = subgroupBallot(keep);
  if (lane % 32u == 0u && (!SPARSE || place.row < TILE / 32u / ROW)) {
    let bits = ballot[select(lane / 32u, 0u, LANES <= 32u)];
    if (LANES >= 32u) {
      atomicStore(&marks[place.row][place.word], bits);
    } else {
      atomicOr(&marks[place.row][place.word], bits << place.bit);
    }
  }
}
