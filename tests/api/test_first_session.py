"""The tutorial does what it says."""

import pytest

from tests.support import guide


def test_the_first_session_runs_as_written(one_server, tmp_path):
    printed = guide.run_guide("first-session.md", one_server, tmp_path)

    assert printed[-1].startswith("verified")


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\necho 12\n```\n\n```text\n…3\n```\n", "but printed:\n12"),
        ("```sh\nfalse | cat\n```\n", "exited with 1"),
        ("```console\n$ true\n```\n", "no sh block"),
    ],
    ids=["wrong output", "failed command", "nothing to run"],
)
def test_a_guide_that_is_wrong_fails(one_server, tmp_path, page, complaint):
    (tmp_path / "page.md").write_text(page, "utf-8")

    with pytest.raises(AssertionError, match=complaint):
        guide.run_guide(str(tmp_path / "page.md"), one_server, tmp_path)
