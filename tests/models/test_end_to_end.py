"""Faults as the plugin's user meets them."""

from support.faults import FaultyServer
from support.films import expert_until, make_films, read_report


def test_a_faulty_server_yields_the_results_of_a_clean_run(pytester):
    make_films(pytester.path / "films.db", count=30)
    reports = []
    for share in 0, 0.2:
        with FaultyServer(share) as server:
            server.answer = expert_until(1970)
            result = pytester.runpytest(
                "--erbench-db=films.db",
                "--erbench-model=m",
                f"--erbench-base-url={server.url}",
                "--erbench-model-option=timeout=1",
                "--erbench-min=AR=0.7",
                "--erbench-json=report.json",
            )
        assert (result.ret, server.injected.total() >= 7) == (0, share > 0)
        records = read_report(pytester.path / "report.json")["results"]
        reports.append([{**record, "latency": None} for record in records])
    assert reports[0] == reports[1]
    assert len(reports[0]) == 60
