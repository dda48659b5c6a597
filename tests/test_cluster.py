"""Workers: threads, and a real Dask cluster of processes on this machine."""

import os
import threading
import time
from pathlib import Path

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import nx_lsgm as lsgm
from nx_lsgm.numerics.parallel import checkpoint, run_tasks
from tests.dense_model import network

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.errors.LSGMWarning")


@pytest.fixture(scope="module")
def client():
    # Dask would itself limit BLAS to one thread, which a cluster set up by hand need not do.
    options = {"env": {"OPENBLAS_NUM_THREADS": "2"}, "dashboard_address": None, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def finished(client):
    """How many tasks the cluster has run."""

    def count(dask_scheduler):
        return sum(
            prefix.state_counts["memory"] for prefix in dask_scheduler.task_prefixes.values()
        )

    return client.run_on_scheduler(count)


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}


SMALL = network(range(40), 0, density=0.2)
PANEL = {year: network(range(30), year, density=0.2) for year in range(4)}
SPARSE = network(range(250), 0, density=0.02)


def fitted(data, term, **options):
    return lsgm.fit(data, "same(group)", dependence=term, seed=1, **options).table()


WORK = {
    "bootstrap": lambda: fitted(SMALL, lsgm.distance("x"), method="mple", draws=64),
    "calibration of a panel": lambda: fitted(PANEL, lsgm.distance("x")),
    "unlisted dyads": lambda: fitted(SPARSE, lsgm.shared_node(), method="mple", draws=32),
    "permutations": lambda: lsgm.homophily({1: SPARSE}, "group", permutations=20_000, seed=1),
    "paths": lambda: lsgm.centralization({1: nx.cycle_graph(3000)}, "closeness").to_frame(),
}


@pytest.mark.parametrize("name", WORK)
def test_a_seed_gives_the_same_numbers_on_a_cluster(client, name):
    with joblib.parallel_config(n_jobs=1):
        expected = WORK[name]()
    before = finished(client)
    with joblib.parallel_config(backend="dask"):
        found = WORK[name]()
    assert finished(client) > before + 1
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_shared_arrays_are_sent_once_and_blas_has_one_thread(client):
    class Counted:
        sent = 0

        def __reduce__(self):
            Counted.sent += 1
            return np.array, (np.arange(2e6),)

    def look(task, values):
        time.sleep(0.02)
        threads = {p["num_threads"] for p in threadpool_info() if "numpy" in p["filepath"]}
        return values[task], os.getpid(), id(values), threads

    with joblib.parallel_config(backend="dask"):
        values, processes, copies, threads = zip(
            *run_tasks(look, range(40), Counted()), strict=True
        )
    assert values == tuple(range(40))
    assert os.getpid() not in processes
    assert len(set(zip(processes, copies, strict=True))) == len(set(processes))
    assert Counted.sent <= 3  # Dask also pickles it to name and check it
    assert set().union(*threads) <= {1}


def test_the_worker_that_holds_the_shared_data_may_die(client, tmp_path):
    def die_once(task, marker, values):
        if not Path(marker).exists():
            Path(marker).touch()
            os._exit(1)
        return values[task]

    with joblib.parallel_config(backend="dask"):
        found = run_tasks(die_once, range(8), str(tmp_path / "died"), np.arange(1e6))
    assert found == list(range(8))
    client.wait_for_workers(2)


def test_killing_a_worker_during_a_bootstrap_loses_nothing(client):
    def bootstrap():
        return fitted(SMALL, lsgm.distance("x"), method="mple", draws=640, burn_in=20, thin=20)

    expected, before = bootstrap(), finished(client)
    victim = psutil.Process(min(client.run(os.getpid).values()))
    done, in_time = threading.Event(), []

    def kill():
        while finished(client) < before + 3 and not done.wait(0.01):
            pass
        victim.kill()
        in_time.append(not done.is_set())

    killer = threading.Thread(target=kill)
    killer.start()
    try:
        with joblib.parallel_config(backend="dask"):
            found = bootstrap()
    finally:
        done.set()
        killer.join()
    assert in_time == [True]
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_the_configured_number_of_workers_is_used():
    def thread(task):
        time.sleep(0.01)
        return threading.get_ident()

    with joblib.parallel_config(n_jobs=1):
        assert set(run_tasks(thread, range(6))) == {threading.get_ident()}
        assert threading.get_ident() not in run_tasks(thread, range(6), n_jobs=2)
    barrier = threading.Barrier(5, timeout=20)
    with joblib.parallel_config(n_jobs=5):
        assert sorted(run_tasks(lambda task: barrier.wait(), range(5))) == list(range(5))


def test_blas_threads_are_given_back():
    with threadpool_limits(2):
        before = blas_threads()
        assert set().union(*run_tasks(lambda task: blas_threads(), range(4), n_jobs=2)) <= {1}
        assert blas_threads() == before


def test_a_failure_stops_the_other_threads():
    started, stopped = threading.Event(), threading.Event()

    def work(task):
        if task == 0:
            started.wait(20)
            raise KeyError
        started.set()
        try:
            for _ in range(2000):
                checkpoint()
                time.sleep(0.01)
        except InterruptedError:
            stopped.set()

    with pytest.raises(KeyError):
        run_tasks(work, range(2), n_jobs=2)
    assert stopped.wait(20)
