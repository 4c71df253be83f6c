// Writes `parameters.k` results for each row of sorted entries, which may have fewer.
fn work(workgroup: u32) {
  let position = (parameters.first_workgroup + workgroup) * THREADS + thread;
  let column = (parameters.start + position) % parameters.k;
  if (position < parameters.results) {
    put(position, entry_at((parameters.start + position) / parameters.k, column, column < parameters.length));
  }
}
