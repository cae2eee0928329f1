"""Your own application under test: here, a toy that looks films up in the database."""

import pytest


@pytest.fixture(scope="session")
def erbench_model(erbench_db):
    films = list(erbench_db["movies"].rows)

    async def application(messages):
        question = messages[-1]["content"]
        for film in films:
            if film["title"] in question and str(film["year"]) in question:
                return f"It was directed by {film['director']}."
        return "Unsure."

    yield application
    films.clear()  # teardown runs once every request has ended
