import doctest

from support import ROOT


def test_the_examples_of_the_manual_run():
    flags = doctest.ELLIPSIS
    page = str(ROOT / "docs" / "python.md")
    failed, attempted = doctest.testfile(page, False, optionflags=flags, encoding="utf-8")
    assert not failed
    assert attempted > 20
