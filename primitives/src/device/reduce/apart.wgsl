// Each workgroup stores its own total.
fn work(workgroup: u32) {
  let total = reduce_share(workgroup, parameters.lead + count_uniformly(thread));
  if (thread == 0u) {
    store_total(workgroup, total);
  }
}
