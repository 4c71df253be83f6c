// How a group marks items, with subgroups. marks-portable.wgsl has the same function for any device.

// Marks the kept items of a slot of single items.
fn mark_slot(slot: u32, keep: bool) {
  let ballot = subgroupBallot(keep);
  let place = mark_place(slot);
  if (lane % 32u == 0u && (!SPARSE || place.x < TILE / 32u)) {
    let bits = ballot[select(lane / 32u, 0u, LANES <= 32u)];
    if (LANES >= 32u) {
      atomicStore(&marks[place.x], bits);
    } else {
      atomicOr(&marks[place.x], bits << place.y);
    }
  }
}
