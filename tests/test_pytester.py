"""Other projects test their own hooks with pytester, which unloads our modules between runs."""

from support.films import make_films


def test_in_process_runs_follow_each_other(pytester):
    make_films(pytester.path / "films.db")
    pytester.makepyfile("""
        import shutil

        def test_twice(pytester, request):
            for name in ("films.db", "films.erbench.toml"):
                shutil.copy(request.config.rootpath / name, name)
            flags = ("--erbench-db=films.db", "--erbench-model=python:builtins:str")
            assert pytester.runpytest(*flags, "-k", "films/title/binary").ret == 0
            pytester.makeconftest("import pytest\\n@pytest.fixture\\ndef erbench_model(): pass")
            assert pytester.runpytest(*flags).ret == 4
    """)
    pytester.runpytest_subprocess("-p", "pytester").assert_outcomes(passed=1)
