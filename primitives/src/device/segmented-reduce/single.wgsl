// Each workgroup totals one segment.
fn work_on_segments(workgroup: u32) {
  work_on_segment(workgroup, uniform_bounds(workgroup));
}
