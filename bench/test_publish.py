"""What the published table says, and that publishing a section replaces its rows."""

import pytest

from bench import __main__ as bench
from bench.rig import Result


@pytest.mark.parametrize(
    ("ours", "theirs", "comparison"), [(1.0, 2.0, "2.00× faster"), (1.08, 1.0, "1.08× the time")]
)
def test_only_the_faster_is_called_faster(ours, theirs, comparison):
    assert Result("work", "faster", ours, "git", theirs).cells()[-1] == comparison


def test_a_section_replaces_its_own_rows_alone(tmp_path, monkeypatch):
    for name in ("RESULTS", "PAGE", "CHART"):
        monkeypatch.setattr(bench, name, tmp_path / name)
    bench.PAGE.write_text("<!-- results -->\n<!-- end -->\n")
    for section, work in [("warm", "stale"), ("index", "kept"), ("warm", "fresh")]:
        bench.publish(section, [Result(work, "faster", 1, "rg", 2, headline=work)])
    for file in (bench.RESULTS, bench.PAGE, bench.CHART):
        text = file.read_text()
        assert "stale" not in text
        assert text.index("kept") < text.index("fresh")
