"""Each tool that the suite relies on must object to a deliberate mistake."""

import pytest

PROBE = "tests/kernels/probe"
CLEAN = "kernel void probe(global int *v) { v[get_global_id(0)] = get_global_id(0); }"
FAULTY = {
    "data race": "kernel void probe(global int *v) { v[0] += get_global_id(0); }",
    "Invalid write": "kernel void probe(global int *v) { v[get_global_id(0) + 1] = 1; }",
}


def test_a_clean_program_passes_every_tool(run):
    run.write({"probe.cl": CLEAN})
    sanitized, simulated = run.sanitized(PROBE, "."), run.simulated(PROBE, ".")
    assert (sanitized.returncode, sanitized.stdout) == (0, "0 1 2 3\n"), sanitized.stderr
    assert (simulated.returncode, simulated.stdout, simulated.log) == (0, "0 1 2 3\n", "")


@pytest.mark.parametrize("finding", FAULTY)
def test_oclgrind_logs_a_faulty_kernel(run, finding):
    run.write({"probe.cl": FAULTY[finding]})
    assert finding in run.simulated(PROBE, ".").log


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        ("leak-memory", "LeakSanitizer: detected memory leaks"),
        ("leak-buffer", "OpenCL objects leaked: 1 buffer"),
        ("overrun", "heap-buffer-overflow"),
        ("overflow", "signed integer overflow"),
    ],
)
def test_a_fault_on_the_host_fails_the_run(run, fault, finding):
    run.write({"probe.cl": CLEAN})
    done = run.sanitized(PROBE, ".", fault)
    assert done.returncode == 99
    assert finding in done.stderr
