// The workgroups share the long segments of the queue.

struct Entry {
  is_real: u32,
  segment: u32,
  bounds: vec2u,
}

var<workgroup> shared_entry: Entry;

fn work_on_segments(workgroup: u32) {
  var place = workgroup;
  for (; place < parameters.segments; place += parameters.workgroups) {
    if (thread == 0u) {
      let segment = min(atomicLoad(&queue[FIRST_QUEUED + place]), parameters.segments - 1u);
      shared_entry = Entry(u32(place < atomicLoad(&queue[QUEUED])), segment, bounds_of(segment, count_items()));
    }
    let entry = workgroupUniformLoad(&shared_entry);
    if (entry.is_real == 0u) {
      break;
    }
    work_on_segment(entry.segment, entry.bounds);
  }
  if (thread == 0u && place != workgroup) {
    leave_queue(parameters.workgroups);
  }
}
