# Each tests/**/test_*.c is a Check program, linked with the library's private names in reach.

TEST_SOURCES := $(sort $(shell find tests -name 'test_*.c'))
TEST_PROGRAMS = $(TEST_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

$(BUILD)/tests/%.o: CPPFLAGS += -Itests

$(TEST_PROGRAMS): %: %.o $(SUPPORT_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $$(pkg-config --libs check)

-include $(TEST_PROGRAMS:=.d) $(SUPPORT_OBJECTS:.o=.d)
