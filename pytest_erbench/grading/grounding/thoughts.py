"""A reply without its reasoning."""


def without_thoughts(text: str) -> str:
    return text.rpartition("</think>")[2].partition("<think>")[0]
