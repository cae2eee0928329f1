import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pytest_erbench.models.reply import Reply
from pytest_erbench.reports import markdown
from pytest_erbench.scoring.assessment import assess
from support.runs import gate, result, results, run

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def private_assessment():
    details = {"id": "SECRET-id", "question": "SECRET question", "row": {"name": "SECRET row"}}
    wrong = result("-", 0, reply=Reply(text="SECRET reply"), groups={"team": "SECRET"}, **details)
    failed = result("!", 1, reply=Reply(error="no: SECRET prompt"), groups={"team": "SECRET 2"})
    candidate = run([wrong, failed], notes=["left out SECRET"], settings={"prompt": "SECRET"})
    return assess(candidate, gate(baseline=run([result("+", 0, **details)])))


def test_the_verdict_and_its_checks_come_before_the_scores():
    text = markdown.render(assess(run("+++-"), gate("min AR=0.5", "min A=0.9")))
    assert text.startswith("## ❌ Gate failed\n\nm: 4 of 4 planned questions answered.")
    assert text.index("| ❌ failed | min A=0.9") < text.index("| ✅ passed") < text.index("| all |")
    assert "| all | 4 | 0.75 <sub>0.30–0.95</sub> |" in text


def test_a_regression_shows_its_size_and_what_flipped():
    text = markdown.render(assess(run("+" * 20 + "-" * 20), gate(baseline=run("+" * 40))))
    assert "| all | A | 1.000 | 0.500 | **-0.500**" in text
    assert "Questions that flipped: 10 of 20" in text


def test_redaction_leaves_no_text_of_rows_replies_or_prompts():
    assert markdown.render(private_assessment()).count("SECRET") >= 7
    redacted = markdown.render(private_assessment(), redact=True)
    assert "SECRET" not in redacted
    assert "| all | 1 | **1** |" in redacted


def test_a_large_run_fits_a_comment_and_says_what_it_leaves_out():
    members = [
        result("+", n, groups={f"column {k}": f"{n} {'é' * 300}" for k in range(6)})
        for n in range(50)
    ]
    text = markdown.render(assess(run(members), gate("min A=0.5")))
    assert len(text.encode()) < 65_536
    assert text.startswith("## ✅ Gate passed")
    assert "The HTML report has 10 more rows." in text
    assert text.endswith("did not fit here: see the HTML report.\n")
    assert text.count("<details>") == text.count("</details>")


def test_errors_are_never_hidden():
    text = markdown.render(assess(run(results("+!"))), redact=True)
    assert "Gate inconclusive" in text
    assert "1 failed" in text


@given(st.text(alphabet="ab1 _*`[]()!<>&|\\#-+=~$.;\n", min_size=1).filter(str.strip))
@pytest.mark.parametrize("frame", ["{}", "- {}", "| h |\n| - |\n| {} |"])
def test_any_text_stays_text(frame, text):
    tokens = GITHUB.parse(frame.format(markdown.escape(text)))
    assert [token.type for token in tokens] == [t.type for t in GITHUB.parse(frame.format("x"))]
    pieces = [token for token in tokens if token.type == "inline"][-1].children
    assert {piece.type for piece in pieces} == {"text"}
    assert "".join(p.content for p in pieces).replace("\u2060", "") == " ".join(text.split())


def test_a_reply_mentions_nobody_and_links_nothing():
    shown = GITHUB.render(markdown.escape("@team #12 https://example.com www.example.com"))
    assert not re.search(r"@team|#12|://|www\.", shown)
