"""Every workload on the faulty and odd devices that shim.c makes of PoCL."""

import pytest

JOBS = {
    "join": "nqueens 8 --method join",
    "backtrack": "nqueens 8 --method backtrack",
    "colsum": "colsum --shape 601x5 --type int64 --fill random",
    "blocked": "jacobi 1 9",
    "simple": "jacobi 1 9 --method simple",
    "solve": "solve --example ragged --rows 150 --omega 0.7 --tolerance 0.05",
    "random": "random 1001 --dist normal",
}
each_job = pytest.mark.parametrize("job", [words.split() for words in JOBS.values()], ids=JOBS)
MIB = 2**20


@each_job
def test_a_kernel_limit_of_1_on_a_larger_device(pretend, job):
    pretend.device(kernel_limit=1)
    assert pretend.json(*job, "--verify")["verified"]
    assert {tuple(local) for _, *local in pretend.logged("launch")} == {(1, 1, 1)}


@each_job
def test_flat_groups_and_32_kib_of_local_memory(pretend, job):
    pretend.device(flat_groups=1, local_bytes=32768)
    assert pretend.json(*job, "--verify")["verified"]
    assert all(1 <= x <= 256 and y == z == 1 for _, x, y, z in pretend.logged("launch"))


@each_job
def test_late_compiling_is_not_counted_as_computing(pretend, job):
    pretend.device(kernel_limit=1, compile_time=10_000)
    seconds = pretend.json(*job)["seconds"]
    assert seconds["compute"] + seconds["transfer"] < 10_000 <= seconds["build"]


@each_job
def test_a_killed_launch_is_an_error(pretend, job):
    pretend.device(kernel_limit=1)
    pretend(*job)
    pretend.device(kill_from=len(pretend.logged("launch")))
    done = pretend(*job, status=1)
    assert done.stdout == ""
    assert "CL_OUT_OF_RESOURCES" in done.stderr


@pytest.mark.parametrize(("held_cells", "depth"), [(32, 16), (8, 8)])
def test_jacobi_steps_down_until_nothing_spills(pretend, held_cells, depth):
    pretend.device(held_cells=held_cells)
    explained = pretend("jacobi", 2, 20, "--verify", "--explain").stderr
    assert f"through {depth} iterations" in explained
    assert ("more registers" in explained) == (held_cells < 32)


def test_a_failed_driver_is_named_beside_a_working_one(pretend):
    named = "driver failed to list its devices (CL_OUT_OF_RESOURCES)"
    assert named not in pretend("random", 1, "--device", "radeon", status=3).stderr
    pretend.device(broken_twin=1)
    assert named in pretend("random", 1, "--device", "radeon", status=3).stderr
    assert named in pretend("random", 1, env={"CLKIT_DEVICE": ""}).stderr
    assert named not in pretend("random", 1, "--device", 0).stderr


def test_a_prime_g_does_not_run_at_l_1(pretend):
    done = pretend(*JOBS["random"].split(), "-G", 1009, "--verify")
    assert "G was rounded up" in done.stderr
    assert all(x >= 32 and items % x == 0 for items, x, _, _ in pretend.logged("launch"))


@pytest.mark.parametrize(
    "words",
    [
        "colsum --shape 100000x5 --type int64 --fill random",
        "solve --example dense --rows 803 --omega 0.7 --tolerance 0.05",
        "random 2^20 --dist normal --offset 2^33 -o /dev/null",
    ],
)
def test_work_is_cut_to_fit_a_small_buffer_cap(pretend, words):
    pretend.device(kernel_limit=1, buffer_bytes=2 * MIB)
    assert pretend.json(*words.split(), "--verify")["verified"]
    assert MIB // 8 < max(size for (size,) in pretend.logged("buffer")) <= 2 * MIB


def test_the_join_shrinks_its_lists_to_fit_a_small_buffer_cap(pretend):
    pretend.device(kernel_limit=1, buffer_bytes=MIB // 16)
    assert pretend("nqueens", 13, "--method", "join").stdout == "73712\n"


def test_a_field_over_the_buffer_cap_is_refused(pretend):
    pretend.device(kernel_limit=1, buffer_bytes=MIB)
    assert "1 MiB" in pretend("jacobi", 16, 1, status=3).stderr


def test_slow_launches_are_made_shorter(pretend):
    # With few groups, the tasks outlast the first launch, which is made before any pace is known.
    words = ("nqueens", 11, "--method", "join", "--groups", 4)
    pretend.device(kernel_limit=1)
    pretend(*words)
    quick = len(pretend.logged("launch"))
    pretend.device(launch_time=1)
    assert pretend(*words).stdout == "2680\n"
    assert len(pretend.logged("launch")) - quick > 2 * quick


def test_a_long_run_sleeps_while_it_waits(pretend):
    pretend.device(kernel_limit=1, launch_time=1)
    pretend(*JOBS["colsum"].split())
    assert pretend.logged("nap")


def test_a_clash_in_the_drivers_cache_is_retried_but_not_for_ever(pretend):
    job = JOBS["random"].split()
    pretend.device(cache_clashes=3)
    assert pretend.json(*job, "--verify")["verified"]
    pretend.device(cache_clashes=4)
    assert "POCL_CACHE_DIR" in pretend(*job, status=1).stderr


def test_no_binary_is_cached(pretend):
    home = pretend.folder / "home"
    home.mkdir()
    pretend.device(kernel_limit=1)
    pretend(*JOBS["random"].split(), env={"HOME": str(home), "XDG_CACHE_HOME": str(home)})
    assert [path.name for path in home.iterdir() if path.name != "pocl"] == []


def test_a_device_without_images_says_so(pretend, tmp_path):
    (tmp_path / "k.cl").write_text("kernel void k(read_only image2d_t photo) {}")
    pretend.device(no_images=1)
    done = pretend("run", tmp_path / "k.cl", "photo=zeros:2x2", status=3)
    assert "has no images or samplers" in done.stderr


def test_a_sweeps_costs_leave_out_the_downloads_that_it_spared(pretend):
    """A result that is compared on the device counts a download for each run, but makes none."""
    (pretend.folder / "mark.cl").write_text("kernel void mark(global int *out) { out[0] = 1; }")
    job = ("run", "mark.cl", "out=zeros:2^24", "-G", 1, "-L", 1)
    parts = pretend.json("sweep", *job, "--tune", "A=1,2")["seconds"]
    total = parts.pop("total")
    assert sum(parts.values()) <= total
