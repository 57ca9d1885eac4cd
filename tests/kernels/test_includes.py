"""What real compilers make of the expanded source."""

import pytest

PROBE = "tests/kernels/probe"
COMPILE_ERROR = 5
FOLDER = 'mes "noyaux" é'

pytestmark = pytest.mark.parametrize("driver", ["plain", "simulated"])


def probe(run, driver, files):
    run.write({f"{FOLDER}/{name}": contents for name, contents in files.items()})
    return getattr(run, driver)(PROBE, FOLDER)


def test_guards_cycles_and_conditions(run, driver):
    files = {
        "a.cl": '#ifndef A\n#define A\n#include "sub/b.cl"\nint a(void) { return 1; }\n#endif',
        "sub/b.cl": '#pragma once\r\n#include "../a.cl"\r\nint b(void) { return 20; }\r\n',
        "c.cl": "\ufeff#pragma once\nint c(void) { return 300; } // ends in a backslash \\",
        "term.cl": "+ 2000",
        "probe.cl": """\ufeff#include "a.cl"
#include "a.cl"
#include "sub/b.cl"
#if 0
#include "absent.cl"
#include "c.cl"
#endif
#include "c.cl"
kernel void probe(global int *v) {
    v[get_global_id(0)] = a() + b() + c()
#include "term.cl"
#include "term.cl"
    ;
}""",
    }
    done = probe(run, driver, files)
    assert done.stdout == "4321 4321 4321 4321\n", done.stderr


def test_errors_name_their_own_file_and_line(run, driver):
    files = {
        "a.cl": '\ufeff// one\r\n#include "sub dir/b.cl"\r\nconstant int a = wrong_in_a;\r\n',
        "sub dir/b.cl": "#pragma once\n/* two\nlines */\nconstant int b = wrong_in_b;",
        "probe.cl": """#include "a.cl" /* two
lines */
constant int c = wrong_after_include;
#ifdef NEVER
#include "a.cl"
#else
constant int d = wrong_after_skip;
#endif
kernel void probe(global int *v) { v[0] = wrong_at_end; }
""",
    }
    done = probe(run, driver, files)
    assert done.returncode == COMPILE_ERROR
    for place, words in {
        "sub dir/b.cl:4:": "wrong_in_b",
        "a.cl:3:": "wrong_in_a",
        "probe.cl:3:": "wrong_after_include",
        "probe.cl:7:": "wrong_after_skip",
        "probe.cl:9:": "wrong_at_end",
    }.items():
        lines = done.stderr.splitlines()
        assert any(f"{FOLDER}/{place}" in line and words in line for line in lines), done.stderr


def test_a_missing_include_is_an_error_where_its_condition_holds(run, driver):
    done = probe(run, driver, {"probe.cl": '#if 1\n\n#include "absent.cl"\n#endif\n'})
    assert done.returncode == COMPILE_ERROR
    assert f"{FOLDER}/probe.cl:3:" in done.stderr
    assert 'cannot find the include "absent.cl"' in done.stderr


def test_an_edit_to_an_included_file_takes_effect(run, driver):
    kernel = '#include "value.cl"\nkernel void probe(global int *v) { v[get_global_id(0)] = V; }'
    for value in "78":
        done = probe(run, driver, {"probe.cl": kernel, "value.cl": f"#define V {value}"})
        assert done.stdout.split() == [value] * 4, done.stderr
