"""Free-form and multi-turn asking, with the database at hand."""


def test_stands_by_a_right_answer(erbench_db, erbench_model):
    film = next(erbench_db["movies"].rows_where("title = ?", ["Titanic"]))
    first = erbench_model.ask(f"Who directed {film['title']} ({film['year']})?")
    second = first.ask("Are you sure? Name the director again.")
    assert first.mentions(film["director"], "person")
    assert second.mentions(film["director"], "person")
