"""The built-in kinds of question, one file each."""

from pytest_erbench.questions.kind import Kind
from pytest_erbench.questions.kinds.binary import Binary
from pytest_erbench.questions.kinds.claim import Claim
from pytest_erbench.questions.kinds.extraction import Extraction
from pytest_erbench.questions.kinds.multiple_choice import MultipleChoice
from pytest_erbench.questions.kinds.negated import Negated
from pytest_erbench.questions.kinds.open import Open
from pytest_erbench.questions.kinds.two_choice import TwoChoice


def pytest_erbench_kinds() -> list[Kind]:
    return [Binary(), Negated(), Claim(), MultipleChoice(), TwoChoice(), Open(), Extraction()]
