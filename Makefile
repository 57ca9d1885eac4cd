# `make` builds build/clkit and build/libclkit.a; `make test` and `make lint` check them.
# None installs anything: scripts/bootstrap does that.

BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
PYTHON ?= /usr/bin/python3

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
           -Wno-missing-field-initializers
# Contraction would make the serial references differ from the devices in the last bit.
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -DCL_TARGET_OPENCL_VERSION=120 -ffp-contract=off \
           -Iinclude -Isrc
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fvisibility=hidden -fPIC -MMD -MP $(CPPFLAGS) $(CFLAGS)

# STATIC=1 makes a program that runs on machines without libcsv, Jansson and libpng.
ifdef STATIC
SMALL_LIBRARIES = -Wl,-Bstatic -lcsv -ljansson -lpng -lz -Wl,-Bdynamic
else
SMALL_LIBRARIES = -lcsv -ljansson -lpng
endif
LIBRARIES = $(SMALL_LIBRARIES) -lOpenCL -lm -pthread

KERNELS := $(sort $(shell find cl -name '*.cl'))
PROGRAM_SOURCES := $(wildcard src/cli/*.c)
LIBRARY_SOURCES := $(filter-out $(PROGRAM_SOURCES),$(sort $(shell find src -name '*.c')))
PROGRAM_OBJECTS = $(PROGRAM_SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o

.PHONY: all clean
.DELETE_ON_ERROR:
all: $(BUILD)/clkit

$(BUILD)/clkit: $(PROGRAM_OBJECTS) $(BUILD)/libclkit.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# One object with its private names made local, so that they cannot clash with a caller's.
$(BUILD)/libclkit.a: $(LIBRARY_OBJECTS)
	$(LD) -r -o $(BUILD)/libclkit.o $^
	$(OBJCOPY) --localize-hidden $(BUILD)/libclkit.o
	$(AR) rcs $@ $(BUILD)/libclkit.o

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# The folders are listed so that removing a kernel rebuilds this too.
$(BUILD)/embedded_files.c: scripts/embed-kernels $(KERNELS) $(sort $(dir $(KERNELS)))
	@mkdir -p $(@D)
	scripts/embed-kernels $(KERNELS) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	$(COMPILE) -c -o $@ $<

clean:
	rm -rf $(BUILD)

include tests/tests.mk tests/lint.mk
-include $(PROGRAM_OBJECTS:.o=.d) $(LIBRARY_OBJECTS:.o=.d)
