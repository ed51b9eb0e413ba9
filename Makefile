# make demo                     build the library and run a C example; needs only Rust, cc and make
# make test [SUITES="c header"] install the test tools and run the suites of docs/testing.md
# make check-intel              run Intel's compiler and driver on every kernel, without a GPU
# make bench ARGS="pso-large"   time a workload; ARGS=--help lists them
# make bench-cpp                time zekit.hpp beside the C API
# make soak SECONDS=3600        mixed work from eight threads, which must not grow; DEVICE=cuda names one
# make c-programs               build the library, benchmark, examples and C tests into target/c
# make install PREFIX=…         install the libraries, headers, zekit.pc and the CMake package; DESTDIR stages them
# make dist                     build this platform's release packages into dist/
# make playground               build the web playground, serve it and open it; needs Node
# make spirv                    regenerate the catalog's modules in spirv/, and docs/catalog.md
# make header                   regenerate include/zekit.h
# make abi                      record the header's ABI as the baseline
# make bindings                 regenerate each language's raw declarations from the header
# make … WEBGPU=no              leave out the WebGPU back end, as only make demo does by default

PREFIX ?= /usr/local
LIBDIR = $(PREFIX)/lib
PROFILE = release
CFLAGS ?= -O2 -Wall -Wextra
CARGO_TARGET_DIR ?= target
ZEKIT_TOOLS ?= $(HOME)/.cache/zekit/tools
DIST = dist
SECONDS = 60
PACKAGES = $(patsubst bindings/%/package.sh,%,$(wildcard bindings/*/package.sh))
export CARGO_TARGET_DIR PROFILE ZEKIT_TOOLS

# Programs find the library beside themselves, so this folder can be copied to another machine.
BIN := $(CARGO_TARGET_DIR)/c
LIBRARIES := $(CARGO_TARGET_DIR)/libraries
ifeq ($(shell uname),Darwin)
LINK := -L$(BIN) -lzekit -Wl,-rpath,@loader_path
else
LINK := -L$(BIN) -lzekit -Wl,-rpath,'$$ORIGIN'
endif
# Unlike abspath, this keeps a path with spaces whole.
absolute = "$(if $(filter /%,$(firstword $1)),,$(CURDIR)/)$1"

.PHONY: demo test check-intel bench bench-cpp bench-program soak c-programs install dist spirv header abi bindings library

demo: export WEBGPU ?= no
demo: library
	$(CC) $(CFLAGS) -Iinclude examples-c/minimize.c $(LINK) -o $(BIN)/minimize
	$(BIN)/minimize

test:
	scripts/test.sh $(SUITES)

check-intel:
	scripts/tools.sh intel clang
	scripts/check-intel.sh

# Standard output carries only the JSON lines.
bench: bench-program
	@$(BIN)/zekit-bench $(ARGS)

bench-cpp: library
	@$(CXX) -std=c++20 $(CFLAGS) -Iinclude benches/cpp/overhead.cpp $(LINK) -o $(BIN)/overhead
	@$(BIN)/overhead

bench-program: library
	@$(CC) $(CFLAGS) -Iinclude benches/c/*.c $(LINK) -ldl -lm -o $(BIN)/zekit-bench

soak: library
	@$(CC) $(CFLAGS) -Iinclude tests/stress/soak.c $(LINK) -pthread -lm -o $(BIN)/stress-soak
	@$(BIN)/stress-soak $(SECONDS) $(DEVICE)

# locale.c is left out, since it needs a locale that its suite makes.
c-programs: bench-program
	@set -e; for source in examples-c/*.c $(filter-out %/locale.c,$(wildcard tests/c/*.c)) \
	    tests/stress/soak.c tests/stress/full_device.c; do \
	    case $$source in tests/stress/*) kind=stress ;; tests/*) kind=test ;; *) kind=example ;; esac; \
	    $(CC) $(CFLAGS) -Iinclude $$source $(LINK) -pthread -lm \
	        -o $(BIN)/$$kind-$$(basename $$source .c); \
	done
	@$(CC) $(CFLAGS) -Iinclude benches/wide/jobs.c $(LINK) -lm -o $(BIN)/zekit-wide
	@install scripts/run-c-programs.sh $(BIN)

install:
	packaging/install.sh $(call absolute,$(PREFIX)) $(call absolute,$(LIBDIR)) "$(DESTDIR)"

dist:
	packaging/platform.sh "$(LIBRARIES)"
	packaging/archive.sh "$(LIBRARIES)" "$(DIST)"
	set -e; for package in $(PACKAGES); do \
	    bindings/$$package/package.sh $(call absolute,$(LIBRARIES)) $(call absolute,$(DIST)); \
	done

.PHONY: playground
playground:
	bindings/web/build.sh
	node bindings/web/build/tools/open-playground.js

spirv:
	cargo run --locked --package zekit-kernels --example write_catalog -- .

header:
	header=$$(scripts/header.sh) && printf '%s\n' "$$header" >include/zekit.h

abi:
	abi/abi.sh record

bindings:
	python3 bindings/generate/generate.py

library:
	@packaging/library.sh $(BIN)
