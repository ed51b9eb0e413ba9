# make demo                     build the library and run a C example; needs only Rust, cc and make
# make test [SUITES="c header"] install the test tools and run the suites of docs/testing.md
# make check-intel              run Intel's compiler and driver on every kernel, without a GPU
# make bench ARGS="pso-large"   time a workload; ARGS=--help lists them
# make c-programs               build the library, benchmark, examples and C tests into target/c
# make install PREFIX=…         install the libraries, the header, zekit.pc and spirv/; DESTDIR stages them
# make spirv                    regenerate the catalog's modules in spirv/, and docs/catalog.md
# make header                   regenerate include/zekit.h
# make bindings                 regenerate each language's raw declarations from the header

PREFIX ?= /usr/local
LIBDIR = $(PREFIX)/lib
PROFILE = release
CFLAGS ?= -O2 -Wall -Wextra
CARGO_TARGET_DIR ?= target
ZEKIT_TOOLS ?= $(HOME)/.cache/zekit/tools
export ZEKIT_TOOLS

# Programs find the library beside themselves, so this folder can be copied to another machine.
BIN := $(CARGO_TARGET_DIR)/c
BUILT := $(CARGO_TARGET_DIR)/$(patsubst dev,debug,$(PROFILE))
ifeq ($(shell uname),Darwin)
LIBRARY := libzekit.dylib
LINK := -L$(BIN) -lzekit -Wl,-rpath,@loader_path
else
LIBRARY := libzekit.so
LINK := -L$(BIN) -lzekit -Wl,-rpath,'$$ORIGIN'
endif
CARGO_C := PATH="$$PATH:$(ZEKIT_TOOLS)/cargo-c/bin" cargo
# Unlike abspath, this keeps a path with spaces whole.
absolute = "$(if $(filter /%,$(firstword $1)),,$(CURDIR)/)$1"

.PHONY: demo test check-intel bench bench-program c-programs install spirv header bindings library cargo-c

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

bench-program: library
	@$(CC) $(CFLAGS) -Iinclude benches/c/*.c $(LINK) -ldl -lm -o $(BIN)/zekit-bench

# locale.c is left out, since it needs a locale that its suite makes.
c-programs: bench-program
	@set -e; for source in examples-c/*.c $(filter-out %/locale.c,$(wildcard tests/c/*.c)); do \
	    case $$source in tests/*) kind=test ;; *) kind=example ;; esac; \
	    $(CC) $(CFLAGS) -Iinclude $$source $(LINK) -pthread -lm \
	        -o $(BIN)/$$kind-$$(basename $$source .c); \
	done
	@install scripts/run-c-programs.sh $(BIN)

install: cargo-c
	$(CARGO_C) cinstall --frozen --package zekit --profile $(PROFILE) \
	    --prefix $(call absolute,$(PREFIX)) --libdir $(call absolute,$(LIBDIR)) \
	    $(if $(DESTDIR),--destdir "$(DESTDIR)")
	install -d "$(DESTDIR)"$(call absolute,$(LIBDIR))/spirv
	install -m 644 spirv/*.spv "$(DESTDIR)"$(call absolute,$(LIBDIR))/spirv

spirv:
	cargo run --locked --package zekit-kernels --example write_catalog -- .

# The pinned cargo-c comes first here, since each cbindgen lays a header out differently.
header:
	scripts/tools.sh cargo-c
	PATH="$(ZEKIT_TOOLS)/cargo-c/bin:$$PATH" $(MAKE) install PROFILE=dev PREFIX=$(BIN)/header
	cp $(BIN)/header/include/zekit.h include/

bindings:
	python3 bindings/generate/generate.py

library:
	@cargo rustc --locked --lib --features capi --crate-type cdylib --profile $(PROFILE)
	@mkdir -p $(BIN)
	@install $(BUILT)/$(LIBRARY) $(BIN)

cargo-c:
	@command -v cargo-cinstall >/dev/null || scripts/tools.sh cargo-c
	cargo fetch --locked
