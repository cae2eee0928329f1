import pytest
from click.testing import CliRunner

from pytest_erbench.cli import main
from support.examples import SUITES


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def example(*arguments):
    return CliRunner().invoke(main, ["example", *arguments])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_lists_the_suites_when_none_is_named(tmp_path):
    result = example()
    assert [line.split()[0] for line in result.output.splitlines()] == list(SUITES)
    assert "Law: " in result.output
    assert not list(tmp_path.iterdir())


def test_copies_a_suite_with_its_licence(tmp_path):
    result = example("airports")
    assert result.exit_code == 0
    assert contents(tmp_path / "airports") == contents(SUITES["airports"])
    assert "LICENSE" in contents(tmp_path / "airports")


def test_shows_a_command_that_can_be_pasted(tmp_path):
    result = example("movies", "my suites/films")
    assert "pytest --erbench-db 'my suites/films/movies.db'" in result.output
    assert (tmp_path / "my suites/films/movies.db").is_file()


def test_copies_nothing_if_one_file_would_be_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    result = example("movies", ".")
    assert result.exit_code == 4
    assert "already has README.md" in result.output
    assert contents(tmp_path) == {"README.md": b"mine"}


def test_refuses_a_folder_that_is_a_file(tmp_path):
    (tmp_path / "movies").write_text("mine")
    result = example("movies")
    assert result.exit_code == 4
    assert "cannot copy to movies" in result.output


def test_suggests_the_suite_that_was_meant():
    result = example("movie")
    assert result.exit_code == 4
    assert "Did you mean 'movies'?" in result.output
