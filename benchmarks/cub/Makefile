# make -j [ARCH=sm_90] [CCCL=DIR] [UNITS='sort sums'] gives build/cub-bench, which needs only the NVIDIA driver to run.
# CCCL is the folder that holds cub/, for another version than the compiler's own.
# UNITS names the files whose rows it gets. Default: all.
ARCH ?= native
NVCC ?= nvcc
FLAGS := -std=c++17 -O2 -arch=$(ARCH) -DNDEBUG -DCCCL_DISABLE_NVTX --extended-lambda -Xfatbin -compress-all $(CCCL:%=-I%)
LINK_FLAGS := -arch=$(ARCH) -cudart static -Xlinker -s

ELEMENTS := i8 i16 i32 i64 i128 half f32 f64
SHARED := device measure results rows main
UNITS := $(ELEMENTS:%=select_%) $(filter-out select $(SHARED),$(basename $(wildcard *.cu)))

# It is always linked anew, since UNITS may have changed.
.PHONY: build/cub-bench
build/cub-bench: $(UNITS:%=build/%.o) $(SHARED:%=build/%.o)
	$(NVCC) $(LINK_FLAGS) -o $@ $^

$(ELEMENTS:%=build/select_%.o): build/select_%.o: select.cu $(wildcard *.cuh) benchmark.hpp | build
	$(NVCC) $(FLAGS) -DELEMENT=$* -c -o $@ $<

build/%.o: %.cu $(wildcard *.cuh) benchmark.hpp | build
	$(NVCC) $(FLAGS) -c -o $@ $<

build/%.o: %.cpp benchmark.hpp | build
	$(NVCC) $(FLAGS) -c -o $@ $<

build:
	mkdir -p $@
