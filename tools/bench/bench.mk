# The benchmark. docs/performance.md describes it.

ifdef QUICK
SCALE ?= 0.1
RUNS ?= 1
ONLY ?= features queries
endif
SCALE ?= 1
RUNS ?= 3
BENCH_DIR ?= $(BUILD)/bench

ifdef BASELINE
BASELINE_COMMIT := $(shell git rev-parse --verify --quiet '$(BASELINE)^{commit}')
BASELINE_TREE = $(BENCH_DIR)/baseline-$(or $(BASELINE_COMMIT),$(error $(BASELINE) is no commit))
BASELINE_TOOLS = $(BENCH_TOOLS:$(BUILD)/%=$(BASELINE_TREE)/build/%)

$(BASELINE_TREE)/build/graphkiln:
	@mkdir -p $(BASELINE_TREE) && git archive $(BASELINE_COMMIT) | tar -x -C $(BASELINE_TREE)
	@$(BASELINE_TREE)/tools/install-packages build
	+@$(SUBMAKE) -C $(BASELINE_TREE) all BUILD=build BASELINE=

# The programs that time the library are today's, so that both sides do the same work.
$(BASELINE_TOOLS): $(BASELINE_TREE)/build/%: %.c $(BASELINE_TREE)/build/graphkiln
	@mkdir -p $(@D) && $(CC) $(LANGUAGE) $(CFLAGS) -I$(BASELINE_TREE)/include $< \
	    -L$(BASELINE_TREE)/build -Wl,-rpath,$(abspath $(BASELINE_TREE))/build -lgraphkiln -lm -o $@
endif

.PHONY: bench
bench:
	@tools/install-packages build python peers bench >&2
	+@$(SUBMAKE) -s all python-package $(BENCH_TOOLS) $(BASELINE_TOOLS) peers $(PEERS)/bench/installed >&2
	@$(PEERS)/bench/bin/python -B tools/bench/bench.py --build $(BUILD) --peers $(PEERS) --folder $(BENCH_DIR) \
	    --scale $(SCALE) --runs $(RUNS) $(if $(ONLY),--only $(ONLY)) --match '$(value MATCH)' \
	    $(if $(BASELINE),--baseline $(BASELINE_TREE)/build)
