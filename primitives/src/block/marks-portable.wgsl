// The function of marks-subgroup.wgsl, without subgroups.

fn mark_slot(place: Place, keep: bool) {
  if (keep && place.row < TILE / 32u / ROW) {
    atomicOr(&marks[place.row][place.word], 1u << place.bit);
  }
}
