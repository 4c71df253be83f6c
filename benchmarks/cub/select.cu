// The rows of one tuned type. The Makefile compiles this file once for each ELEMENT.
#include "select.cuh"

using namespace selects;

[[maybe_unused]] static const bool added =
    (add_flag<ELEMENT, i8>(), add_by_itself<ELEMENT>(), add_predicated_flags<ELEMENT, i8, i16, i32, i64, i128>(),
     add_by_key<ELEMENT, i8, i16, i32, i64, i128>(), true);
