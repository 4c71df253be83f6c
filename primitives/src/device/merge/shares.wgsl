// A tile's share of each run: where it begins in its input, and how many items it has.
struct Shares {
  begins: vec4u,
  counts: vec4u,
}

// Whether the tiles' shares fit together. The entry that says otherwise may be from an earlier pass, so it is checked.
fn splits_hold() -> bool {
  let named = split_at(0u).x;
  return named == 0u || named - 1u > (total - 1u) / TILE || all(split_at(2u * named) <= vec4u(TILE));
}

fn found_shares(tile: u32) -> Shares {
  return Shares(split_at(2u * tile + 1u), split_at(2u * tile + 2u));
}

// Without shares that fit, a tile takes the items at its own places.
fn shares_of(tile: u32, found: Shares, fit: bool) -> Shares {
  let position = tile * TILE;
  var shares = found;
  if (!fit | (position >= total)) {
    let count = min(max(total, position) - position, TILE);
    let in_first = select(count, min(max(boundary, position) - position, count), TWO_INPUTS);
    shares = Shares(vec4u(position, position + in_first, 0u, 0u), vec4u(in_first, count - in_first, 0u, 0u));
  }
  shares.begins.y -= select(0u, boundary, TWO_INPUTS);
  shares.counts *= vec4u(vec4u(0u, 1u, 2u, 3u) < vec4u(WAYS));
  return shares;
}

// A tile loads the whole packs that hold each share, which leaves gaps between the shares.
fn first_packs(shares: Shares) -> vec4u {
  let packs = (shares.begins % PACK + shares.counts + PACK - 1u) / PACK;
  return starts_of(select(packs, vec4u(), shares.counts == vec4u()));
}

// The value for the run that has `place`.
fn of_run(values: vec4u, starts: vec4u, place: u32) -> u32 {
  var value = values.x;
  if (WAYS > 1u) {
    value = select(value, values.y, place >= starts.y);
  }
  if (WAYS > 2u) {
    value = select(value, select(values.z, values.w, place >= starts.w), place >= starts.z);
  }
  return value;
}

fn starts_of(counts: vec4u) -> vec4u {
  return vec4u(0u, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
}
