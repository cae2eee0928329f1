"""How well can the questions be answered without any knowledge?"""

from pytest_erbench.questions.audit.habits import blind_answers

__all__ = ["blind_answers"]
