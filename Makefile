# Sets up a conda-forge environment in .env, and builds in it. See README.md.
BUILD ?= build
CUDA ?= AUTO
CUDA_ARCH ?=
WERROR ?= OFF
OPTIONS ?=
PREFIX ?= $(BUILD)/install
SECONDS ?= 600

ENV := $(CURDIR)/.env
DEV_ENV := $(CURDIR)/.env-dev
export PATH := $(ENV)/bin:$(PATH)
# An interpreter that lacks the sanitizers cannot load a module that has them.
CHECKED_BUILD := -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_IGNORE_PREFIX_PATH="$(DEV_ENV)" \
  -DCMAKE_C_COMPILER="$(ENV)/bin/gcc" -DTERCET_CUDA=OFF -DTERCET_PYTHON=OFF

.PHONY: all demo test benchmark benchmark-measures benchmark-instruments benchmark-offload benchmark-md benchmark-plasma benchmark-scaling bundle bundle-offload install fuzz fuzzer sanitize lint format configure clean

all: configure
	"$(ENV)/bin/cmake" --build "$(BUILD)"
	@cd "$(BUILD)" && echo "$$PWD/lib/python" > "$(ENV)/lib/python3.12/site-packages/tercet-build.pth"

demo: all
	"$(BUILD)/bin/tercet" transport examples/calorimeter.toml --out "$(BUILD)/demo"
	"$(BUILD)/bin/tercet" md examples/md/water --out "$(BUILD)/demo-md"
	"$(BUILD)/bin/tercet" plasma examples/plasma/zonal-flow.toml --out "$(BUILD)/demo-plasma"

test: all .env-dev/.ready
	"$(ENV)/bin/ctest" --test-dir "$(BUILD)" --output-on-failure --parallel 2

benchmark: all
	"$(BUILD)/bin/tercet-benchmark"

benchmark-measures: all
	"$(BUILD)/bin/tercet-benchmark" measures

benchmark-instruments: all
	"$(ENV)/bin/python" -B benchmarks/instruments.py --bin "$(BUILD)/bin"

benchmark-offload: all
	GEANT4_DATA_DIR="$(abspath $(BUILD))/geant4-data" "$(ENV)/bin/python" -B benchmarks/offload.py --bin "$(BUILD)/bin"

benchmark-md: all
	"$(ENV)/bin/python" -B benchmarks/md/run.py --tercet "$(BUILD)/bin/tercet" $(if $(LAMMPS),--lammps "$(LAMMPS)") $(OPTIONS)

benchmark-plasma: all
	"$(BUILD)/bin/tercet-plasma-benchmark"

benchmark-scaling: all
	"$(ENV)/bin/python" -B benchmarks/scaling/measure.py ranks --tercet "$(BUILD)/bin/tercet"
	"$(ENV)/bin/python" -B benchmarks/scaling/measure.py overlap --tercet "$(BUILD)/bin/tercet"

bundle: all
	"$(ENV)/bin/python" -B scripts/bundle.py "$(BUILD)" "$(ENV)"

bundle-offload: all
	"$(ENV)/bin/python" -B scripts/bundle.py "$(BUILD)" "$(ENV)" --offload

install: all
	"$(ENV)/bin/cmake" --install "$(BUILD)" --prefix "$(PREFIX)"

fuzz: fuzzer
	"$(ENV)/bin/python" -B scripts/fuzz.py --binary "$(BUILD)/fuzz/bin/tercet-fuzz" --out "$(BUILD)/fuzz/runs" \
	  --seconds $(SECONDS) $(OPTIONS)

fuzzer: .env/.ready .env-dev/.ready
	"$(ENV)/bin/cmake" -S . -B "$(BUILD)/fuzz" $(CHECKED_BUILD) -DCMAKE_CXX_COMPILER="$(DEV_ENV)/bin/clang++" -DTERCET_FUZZ=ON
	"$(ENV)/bin/cmake" --build "$(BUILD)/fuzz" --target tercet-fuzz

# Geant4 and Open MPI keep memory until the process ends, so leaks are left to the fuzzer.
sanitize: .env/.ready .env-dev/.ready
	"$(ENV)/bin/cmake" -S . -B "$(BUILD)/sanitize" $(CHECKED_BUILD) -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++" -DTERCET_SANITIZE=ON \
	  -DTERCET_READERS_PYTHON="$(DEV_ENV)/bin/python"
	"$(ENV)/bin/cmake" --build "$(BUILD)/sanitize"
	UBSAN_OPTIONS=print_stacktrace=1 \
	  "$(ENV)/bin/ctest" --test-dir "$(BUILD)/sanitize" --output-on-failure --parallel 2 $(OPTIONS)

lint: configure .env-dev/.ready
	PATH="$(DEV_ENV)/bin:$$PATH" sh scripts/lint.sh check "$(BUILD)" "$(ENV)"

format: .env-dev/.ready
	PATH="$(DEV_ENV)/bin:$$PATH" sh scripts/lint.sh format

configure: .env/.ready
	@"$(ENV)/bin/cmake" -S . -B "$(BUILD)" -G Ninja --log-level=WARNING \
	  -DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_IGNORE_PREFIX_PATH="$(DEV_ENV)" \
	  -DCMAKE_C_COMPILER="$(ENV)/bin/gcc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++" \
	  -DCMAKE_CXX_COMPILER_LAUNCHER="$(ENV)/bin/ccache" -DCMAKE_CUDA_COMPILER_LAUNCHER="$(ENV)/bin/ccache" \
	  -DTERCET_CUDA="$(CUDA)" -DTERCET_CUDA_ARCH="$(CUDA_ARCH)" -DTERCET_WERROR="$(WERROR)" \
	  -DPython_EXECUTABLE="$(ENV)/bin/python" -DTERCET_PYTHON=ON -DTERCET_COPY_ENVIRONMENT="$(ENV)" \
	  -DTERCET_READERS_PYTHON="$(DEV_ENV)/bin/python"

.env/.ready: environment.yml
	sh scripts/setup.sh environment.yml "$(ENV)" $(if $(filter OFF,$(CUDA)),,--cuda)
	touch $@

.env-dev/.ready: environment-dev.yml
	sh scripts/setup.sh environment-dev.yml "$(DEV_ENV)"
	"$(DEV_ENV)/bin/python" -m pip install --quiet --no-deps dlpoly-py==0.4.1 perfetto==0.59.1
	touch $@

clean:
	rm -rf "$(BUILD)"
