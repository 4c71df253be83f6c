// The function of marks-subgroup.wgsl, without subgroups.

fn mark_slot(slot: u32, keep: bool) {
  let place = mark_place(slot);
  if (keep && place.x < TILE / 32u) {
    atomicOr(&marks[place.x], 1u << place.y);
  }
}
