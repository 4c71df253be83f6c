// The rows of the 1 KiB struct.
#include "select.cuh"

using namespace selects;

[[maybe_unused]] static const bool added =
    (add_by_itself<Huge>(), add_flag<Huge, u8>(), add_predicated_flags<Huge, u8>(), add_by_key<Huge, Huge>(), true);
