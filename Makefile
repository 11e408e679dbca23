# Short names for the usual jobs. Each installs the Debian packages that it lacks.
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
TOOLS ?= build-tools
# The tests share the cores, so an idle thread must not spin.
CTEST := OMP_WAIT_POLICY=passive ctest --output-on-failure -j $(shell nproc)

.PHONY: all demo test sanitize lint package install reference bench thesis gui-paper clean

all:
	@scripts/install-packages build
	@test -f build/build.ninja || cmake --preset release $(CMAKE_FLAGS)
	@cmake --build build

demo: all
	@scripts/demo

test:
	@scripts/install-packages build test
	cmake --preset release -DWHYSEQ_TESTS=ON $(CMAKE_FLAGS)
	cmake --build build
	$(CTEST) --test-dir build

sanitize:
	@scripts/install-packages build test
	cmake --preset sanitize $(CMAKE_FLAGS)
	cmake --build build-sanitize
	$(CTEST) --test-dir build-sanitize

lint:
	@scripts/install-packages build test lint bench
	@scripts/install-tools $(TOOLS)/lint ruff mypy
	PATH="$(abspath $(TOOLS))/lint/bin:$$PATH" scripts/lint

package: all
	@scripts/install-packages package
	cd build && cpack

install: all
	cmake --install build $(if $(PREFIX),--prefix $(PREFIX))

reference: all
	cp build/reference/commands.md docs/commands.md

bench: all
	@scripts/install-packages test bench browser
	@scripts/install-tools $(TOOLS)/bench pytorch-cpu lightgbm scikit-learn
	@$(TOOLS)/bench/bin/python bench/run.py $(BENCH_FLAGS)

thesis gui-paper: all
	@scripts/install-packages python
	@python3 bench/reproduce_$(subst -,_,$@).py $(BENCH_FLAGS)

clean:
	rm -rf build build-*
