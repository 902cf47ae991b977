# Builds graphkiln-arrow, the helper for Parquet and Arrow files. The Makefile includes this.
#
# Arrow's C++ library comes from pkg-config if the system has it, and otherwise from the wheel that its
# makers publish as pyarrow. With ARROW=no, the helper is left out.

ARROW ?= yes
ARROW_VERSION = 26.0.1
ARROW_ABI = 2600
# The library and the C++ objects serve every BUILD, as they take long and are never instrumented.
ARROW_DIR ?= build/arrow
ARROW_WHEEL = $(ARROW_DIR)/$(ARROW_VERSION)
HELPER = $(BUILD)/graphkiln-arrow

ifeq ($(shell pkg-config --atleast-version=21 parquet 2>/dev/null && echo found),found)
ARROW_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags parquet))
ARROW_LIBS := $(shell pkg-config --libs parquet) -Wl,-rpath,$(shell pkg-config --variable=libdir parquet)
# Objects that were compiled for the wheel, or for another release, do not fit this library.
override ARROW_DIR := $(ARROW_DIR)/system-$(shell pkg-config --modversion parquet)
else
ARROW_FETCHED = $(ARROW_WHEEL)/fetched
ARROW_INCLUDES = -isystem $(ARROW_WHEEL)/include
# The libraries lie beside the helper, both here and where it is installed.
ARROW_SHIPPED = $(addprefix $(ARROW_WHEEL)/lib/,libparquet.so.$(ARROW_ABI) libarrow.so.$(ARROW_ABI))
ARROW_NOTICES = $(addprefix $(ARROW_WHEEL)/licenses/,LICENSE.txt NOTICE.txt)
ARROW_LIBS = $(ARROW_SHIPPED) -Wl,-rpath,'$$ORIGIN'
endif

ARROW_GLUE = $(wildcard tools/arrow/*.cc)
ARROW_FLAGS = -std=c++20 $(CXX_WARNINGS) -Iinclude -Isrc $(ARROW_INCLUDES)
HELPER_OBJECTS = $(call objects,tools/arrow/*.c)

# These two are prerequisites: the helper unless it is left out, and the same if nothing need be fetched.
WANTED_HELPER = $(if $(filter no,$(ARROW)),,$(HELPER))
READY_HELPER = $(if $(filter-out $(wildcard $(ARROW_FETCHED)),$(ARROW_FETCHED)),,$(WANTED_HELPER))

.PHONY: arrow helper
all: $(READY_HELPER)
helper: $(WANTED_HELPER)

arrow:
	@tools/install-packages build
	+@$(SUBMAKE) all helper

$(ARROW_WHEEL)/fetched:
	@tools/arrow/fetch $(PYTHON) $(ARROW_VERSION) $(@D) && touch $@

$(HELPER_OBJECTS): INTERNAL = -Isrc

$(ARROW_DIR)/%.o: tools/arrow/%.cc $(wildcard tools/arrow/*.h) src/columnar/magic.h $(ARROW_FETCHED)
	@mkdir -p $(@D)
	@echo CC $<
	@$(CXX) $(ARROW_FLAGS) $(filter -Werror,$(CFLAGS)) $(CPPFLAGS) -O1 -c $< -o $@

$(HELPER): $(HELPER_OBJECTS) $(ARROW_GLUE:tools/arrow/%.cc=$(ARROW_DIR)/%.o) $(INTERNALS)
	$(if $(ARROW_FETCHED),@ln -srf $(ARROW_SHIPPED) $(@D))
	@$(CC) -pthread $(CFLAGS) $(LDFLAGS) $^ -Wl,--as-needed $(ARROW_LIBS) $(LIBS) -o $@
