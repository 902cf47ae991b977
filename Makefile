BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
# Contraction would let a store's bytes depend on whether the processor has fused multiply-add.
LANGUAGE = -std=c11 -D_GNU_SOURCE -pthread -ffp-contract=off
LIBS = -lcsv -llmdb -lzstd -lyaml -ljansson -lutf8proc -larchive -lz -lm

LIB_OBJECTS = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard src/*/*.c))
CLI_OBJECTS = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tools/graphkiln/*.c))

.PHONY: all clean

all: $(BUILD)/graphkiln

$(LIB_OBJECTS): INTERNAL = -Isrc

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo cc $<
	@$(CC) $(LANGUAGE) $(WARNINGS) -Iinclude $(INTERNAL) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libgraphkiln.a: $(LIB_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/graphkiln: $(CLI_OBJECTS) $(BUILD)/libgraphkiln.a
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
