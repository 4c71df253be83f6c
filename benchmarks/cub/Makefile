# make -j [ARCH=sm_90] [CCCL=DIR] gives build/cub-bench, which needs only the NVIDIA driver to run.
# CCCL is the folder that holds cub/, for another version than the compiler's own.
ARCH ?= native
NVCC ?= nvcc
FLAGS := -std=c++17 -O2 -arch=$(ARCH) -DNDEBUG -DCCCL_DISABLE_NVTX --extended-lambda -Xfatbin -compress-all $(CCCL:%=-I%)
LINK_FLAGS := -arch=$(ARCH) -cudart static -Xlinker -s

ELEMENTS := i8 i16 i32 i64 i128 half f32 f64
UNITS := $(ELEMENTS:%=select_%) select_others select_huge sums sort partition reduce_by_key scan_by_key segmented histogram gather predicate_iterator fill device measure results rows main

build/cub-bench: $(UNITS:%=build/%.o)
	$(NVCC) $(LINK_FLAGS) -o $@ $^

$(ELEMENTS:%=build/select_%.o): build/select_%.o: select.cu $(wildcard *.cuh) benchmark.hpp | build
	$(NVCC) $(FLAGS) -DELEMENT=$* -c -o $@ $<

build/%.o: %.cu $(wildcard *.cuh) benchmark.hpp | build
	$(NVCC) $(FLAGS) -c -o $@ $<

build/%.o: %.cpp benchmark.hpp | build
	$(NVCC) $(FLAGS) -c -o $@ $<

build:
	mkdir -p $@
