# make              the program and the libraries, in build/
# make arrow        those and the helper for Parquet and Arrow files; ARROW=no leaves that out anywhere
# make install      those, with headers, man pages and completions; takes PREFIX= and DESTDIR=
# make uninstall    removes them again
# make deb          a Debian package of the same, in build/
# make python       the Python package, in build/python; make wheel packs it
# make demo         builds a small store and shows it
# make test         the tests; TESTS="-k name" picks some
# make sanitize     the tests under ASan and UBSan
# make race         those with threads under ThreadSanitizer
# make coverage     the lines that the tests miss
# make fuzz         each fuzz target for FUZZ_SECONDS=; ONLY= picks some
# make lint         formatting, clang-tidy, flake8, mypy and warnings as errors
# make conformance  public data sets against their published figures; needs DATA=folder
# make compat       imports, exports and queries against the real Neo4j and GraFlo, and Neo4j's clients
# make tck          the openCypher TCK; needs DIR=folder
# make bench        speed against the peers; takes QUICK=1, BASELINE=REV, SCALE=, RUNS=, ONLY=, MATCH=
#
# All but plain `make` and `uninstall` first install the Debian packages that they need and lack.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 60
# How far clang-tidy follows each function's paths. Its own 225000 takes ten times as long.
TIDY_NODES ?= 5000
STRICT_BUILD ?= $(BUILD)/strict
DRIVERS = build/drivers
D3_DIR ?= /usr/share/nodejs

VERSION := $(shell sed -n 's/^.define GK_VERSION "\(.*\)"/\1/p' include/graphkiln/api.h)
# Goes up whenever a program must be compiled again, as after any change to a public struct.
ABI = 1
OBJCOPY ?= objcopy

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
# Constants are enumerators here, which newer releases of clang would not let meet a double.
WARNINGS += -Wno-enum-float-conversion
# Contraction would let a store's bytes depend on whether the processor has fused multiply-add.
LANGUAGE = -std=c11 -D_GNU_SOURCE -pthread -ffp-contract=off
# Pairing words into vector loads, just after they were stored singly, stalls the per-row code.
LANGUAGE += -fno-tree-slp-vectorize
CXX_LANGUAGE = -std=c++17 -fno-exceptions
CXX_WARNINGS = $(filter-out -Wstrict-prototypes,$(WARNINGS))
# The same objects serve the program and the shared libraries, and lose no speed by it.
LINKAGE = -fPIC -fvisibility=hidden -fno-semantic-interposition
LIBS = -lcsv -llmdb -lzstd -lyaml -lutf8proc -larchive -lisal -lpcre2-8 -lnettle -lstdc++ -lm
SERVER_LIBS = -lmicrohttpd -lgnutls -lwslay
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

CXX_FILES = $(wildcard src/*/*.cc)
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(wildcard $1)))
SERVER_OBJECTS = $(call objects,src/server/*.c src/server/*/*.c)
LIB_OBJECTS = $(filter-out $(SERVER_OBJECTS),$(call objects,src/*/*.c src/*/*/*.c $(CXX_FILES)))
INTERNALS = $(BUILD)/obj/internals.a
LIBRARIES = libgraphkiln libgraphkiln-server
STATIC = $(LIBRARIES:%=$(BUILD)/%.a)
SHARED = $(LIBRARIES:%=$(BUILD)/%.so)
TEST_OBJECTS = $(call objects,tests/*/*.c)
UNITS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
FUZZERS = $(filter-out %/replay,$(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c)))
FUZZ_MAIN = $(call objects,tests/fuzz/replay.c)
FUZZED_TOOL = $(call objects,$(patsubst %,tools/graphkiln/%.c, \
    argfile command complete_query exit flags show streams string_list))
EXAMPLES = $(patsubst %.c,$(BUILD)/%,$(wildcard docs/examples/*.c))
BENCH_TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard tools/bench/*.c))
D3_MODULES = dispatch selection color interpolate ease timer transition drag zoom quadtree collection force
C_FILES = $(wildcard include/*/*.h src/*/*.[ch] src/*/*/*.[ch] tools/*/*.[ch] tests/*/*.[ch] \
    docs/examples/*.c)

TIDY_DEPTH = -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))
LINK = @mkdir -p $(@D) && $(CC) -pthread $(CFLAGS) $(LDFLAGS) $^ -Wl,--as-needed $(LIBS) $(SERVER_LIBS) -o $@
PYTEST = GRAPHKILN_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -n $(JOBS) $(TESTS)

.PHONY: all programs demo test sanitize race coverage fuzz fuzzers lint conformance compat tck clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/graphkiln $(STATIC) $(SHARED)

programs: all helper $(UNITS) $(FUZZERS) $(BUILD)/tests/faults/inject.so $(EXAMPLES) $(BENCH_TOOLS)

# Only the library and its tests see its own headers; the rest use the public API.
$(LIB_OBJECTS) $(SERVER_OBJECTS) $(TEST_OBJECTS): INTERNAL = -Isrc

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(LANGUAGE) $(LINKAGE) $(WARNINGS) -Iinclude $(INTERNAL) $(CPPFLAGS) $(CFLAGS) \
	    -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.cc Makefile
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(CXX_LANGUAGE) $(LINKAGE) $(CXX_WARNINGS) -Isrc $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/d3.js: $(foreach name,$(D3_MODULES),$(D3_DIR)/d3-$(name)/dist/d3-$(name).min.js)
	@mkdir -p $(@D) && awk 1 $^ > $@

$(BUILD)/obj/src/server/http/explorer.o: $(BUILD)/d3.js $(wildcard src/server/explorer/*)
$(BUILD)/obj/src/server/http/explorer.o: INTERNAL += -Wa,-Isrc/server -Wa,-I$(BUILD)

# Objects of different folders may share a name, so they are appended and never replaced.
$(INTERNALS): $(LIB_OBJECTS) $(SERVER_OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^

# A library is one object, in which all but the public names are local. The server's has its own
# copy of what it uses of the other, so that neither needs to export an internal name.
$(BUILD)/obj/libgraphkiln.o: $(LIB_OBJECTS)
$(BUILD)/obj/libgraphkiln-server.o: $(SERVER_OBJECTS) $(INTERNALS)
$(BUILD)/obj/libgraphkiln-server.o: PUBLIC = --wildcard --keep-global-symbol='gk_server_*'
$(LIBRARIES:%=$(BUILD)/obj/%.o):
	@$(LD) -r $^ -o $@ && $(OBJCOPY) --localize-hidden $(PUBLIC) $@

$(STATIC): $(BUILD)/%.a: $(BUILD)/obj/%.o
	@rm -f $@ && $(AR) rcs $@ $<

$(SHARED): %: %.$(ABI)
	@ln -sf $(<F) $@

$(SHARED:=.$(ABI)): $(BUILD)/%.so.$(ABI): $(BUILD)/obj/%.o
	$(LINK) -shared -Wl,-soname,$(@F),-Bsymbolic-functions

$(UNITS): LIBS += -lcmocka
$(BUILD)/tests/unit/read_ahead: LIBS += -Wl,--wrap=pthread_create

$(BUILD)/graphkiln: LIBS += -ledit
$(BUILD)/graphkiln: $(call objects,tools/graphkiln/*.c) $(INTERNALS)
	$(LINK)

$(UNITS) $(BENCH_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o $(INTERNALS)
	$(LINK)

$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/%.o $(FUZZ_MAIN) $(FUZZED_TOOL) $(INTERNALS)
	$(LINK)

$(EXAMPLES): $(BUILD)/%: $(BUILD)/obj/%.o $(STATIC)
	$(LINK)

$(BUILD)/tests/faults/inject.so: tests/faults/inject.c
	@mkdir -p $(@D) && $(CC) $(LANGUAGE) $(WARNINGS) -O1 -shared -fPIC $< -o $@

$(DRIVERS)/node_modules: tests/drivers/package.json
	@mkdir -p $(@D) && cp $< $(@D) && cd $(@D) && npm install --no-audit --no-fund --loglevel=error
	@touch $@

demo:
	@tools/install-packages build
	+@$(SUBMAKE) all helper
	$(BUILD)/graphkiln build testdata/demo/mapping.yaml -o $(BUILD)/demo.gk --force
	$(BUILD)/graphkiln info $(BUILD)/demo.gk
	$(BUILD)/graphkiln get $(BUILD)/demo.gk Port Ardvey

test:
	@tools/install-packages build package test
	+@$(SUBMAKE) programs $(DRIVERS)/node_modules $(PEERS)/producers/installed \
	    $(PEERS)/marionette/installed
	$(PYTEST) tests --ignore tests/conformance --ignore tests/compat

sanitize:
	+@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize CFLAGS="$(SANITIZE)"

race:
	+@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize/thread CFLAGS="-O1 -g -fsanitize=thread" \
	    TESTS="-m threads"

coverage:
	@tools/install-packages coverage
	@rm -f $(BUILD)/coverage/obj/*/*/*.gcda $(BUILD)/coverage/obj/*/*/*/*.gcda
	+@$(MAKE) --no-print-directory test BUILD=$(BUILD)/coverage \
	    CFLAGS="-O1 -g --coverage -fprofile-update=atomic"
	gcovr -j $(JOBS) --filter src/ --filter tools/graphkiln/ $(BUILD)/coverage/obj

fuzzers: $(FUZZERS)

# Clang counts NULL + 0, the end of an empty array, as an overflow. `sanitize` checks for real ones.
fuzz:
	@tools/install-packages build test fuzz
	+@$(SUBMAKE) fuzzers BUILD=$(BUILD)/fuzz CC=clang FUZZ_MAIN= LDFLAGS=-fsanitize=fuzzer \
	    CFLAGS="$(SANITIZE) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow"
	@set -e; for name in $(or $(ONLY),$(notdir $(FUZZERS))); do \
	    $(PYTHON) -B tests/support/corpus.py $$name $(BUILD)/fuzz/corpus/$$name; \
	    (cd $(BUILD)/fuzz && tests/fuzz/$$name corpus/$$name -max_total_time=$(FUZZ_SECONDS) \
	        -timeout=20 -max_len=4096 -artifact_prefix=$$name-); \
	done

conformance:
	@test -d "$(DATA)/data" || { echo "Give the folder that holds data/: make conformance DATA=FOLDER"; exit 2; }
	@tools/install-packages build test
	+@$(SUBMAKE) all helper $(PEERS)/producers/installed
	GRAPHKILN_DATA=$(abspath $(DATA)) $(PYTEST) tests/conformance
	+@$(MAKE) --no-print-directory tck DIR=$(DATA)/data/cypher-tck

compat:
	@tools/install-packages build peers
	+@$(SUBMAKE) all helper peers $(PEERS)/cypher-shell $(PEERS)/compat/installed $(PEERS)/clients/installed
	GRAPHKILN_BUILD=$(abspath $(BUILD)) GRAPHKILN_DATA=$(abspath $(DATA)) \
	    $(PEERS)/compat/bin/python -B -m pytest -q $(TESTS) tests/compat

tck:
	@test -d "$(DIR)" || { echo "Give the folder that holds the feature files: make tck DIR=FOLDER"; exit 2; }
	@tools/install-packages build test >&2
	+@$(SUBMAKE) all >&2
	@$(PYTHON) -B tests/tck/run.py $(BUILD)/graphkiln "$(DIR)"

lint:
	@tools/install-packages build test lint
	@clang-format --dry-run --Werror $(C_FILES) $(CXX_FILES) $(ARROW_GLUE)
	$(PYTHON) -m flake8 tests tools
	NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs /usr/bin/eslint --format unix src tests
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy tools/bench
	+@$(SUBMAKE) -s programs BUILD=$(STRICT_BUILD) CFLAGS="$(CFLAGS) -Werror" >/dev/null
	@echo $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -n 8 sh -c \
	    'clang-tidy --quiet "$$@" -- $(LANGUAGE) $(WARNINGS) -Iinclude -Isrc $(TIDY_DEPTH) \
	    2>/dev/null' clang-tidy
	@clang-tidy --quiet $(CXX_FILES) -- $(CXX_LANGUAGE) $(CXX_WARNINGS) -Isrc 2>/dev/null
	@echo $(ARROW_GLUE) | xargs -P $(JOBS) -n 1 sh -c \
	    'clang-tidy --quiet "$$1" -- $(ARROW_FLAGS) $(TIDY_DEPTH) 2>/dev/null' clang-tidy

clean:
	rm -rf $(BUILD)

include tools/arrow/arrow.mk
include tools/package/install.mk
include tools/python/python.mk
include tools/peers/peers.mk
include tools/bench/bench.mk
-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
