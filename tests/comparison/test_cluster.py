"""A real Dask scheduler and two workers, on loopback."""

import json
import subprocess
import sys

import psutil
import pytest

import sudokulab as sl

from helpers import COMMAND, EASY, HARD, is_gone, pigeonhole, wait_until

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    def start(module, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *arguments]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))

    processes, file = [], tmp_path / "scheduler.json"
    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for name in ("one", "two"):
            start("dask_worker", address, "--name", name, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, [psutil.Process(process.pid) for process in processes[1:]]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.usefixtures("without_figures")
def test_a_worker_killed_mid_run_loses_nothing(cli, cluster, tmp_path):
    address, (one, two) = cluster
    lines = [HARD] * 25 + [sl.write(pigeonhole(), "line"), EASY]
    (tmp_path / "p").write_text("\n".join(lines))
    out = tmp_path / "out"
    results = out / "results.jsonl"
    arguments = ["compare", tmp_path / "p", "-b", "reference", "-b", "pysat:solver=kissat404"]
    arguments += ["--timeout", "1.5", "--out", out, "--scheduler", address]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL) as process:
        wait_until(
            lambda: (
                results.exists()
                and all(label in results.read_text() for label in ("(one)", "(two)"))
            )
        )
        orphans = one.children(recursive=True)
        one.kill()
    assert process.returncode == 0
    frame = sl.load_comparison(out)
    assert list(frame.status) == ["unique"] * 50 + ["timeout"] * 2 + ["unique"] * 2
    assert frame.host.nunique() == 2
    assert wait_until(lambda: all(map(is_gone, orphans + two.children(recursive=True))), 15)

    kept = results.read_text().splitlines(keepends=True)[:-2]
    results.write_text("".join(kept))
    assert cli(*arguments).code == 0
    assert results.read_text().startswith("".join(kept))
    assert len(sl.load_comparison(out)) == 54
