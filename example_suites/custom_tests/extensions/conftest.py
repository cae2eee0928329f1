"""Hooks: a provider, a template filter, a change to the prompt, and the summary."""

from pytest_erbench import Provider


class Parrot(Provider):
    """`--erbench-model parrot:Unsure` says "Unsure" to everything."""

    def complete(self, request):
        return self.name


def pytest_erbench_providers():
    return {"parrot": Parrot}


def pytest_erbench_filters():
    return {"surname": lambda name: name.split()[-1]}


def pytest_erbench_prompt(messages):
    messages[0]["content"] += " Keep to two sentences."


def pytest_erbench_summary(report):
    print(f"\n{len(report['results'])} results are ready for the dashboard")
