import subprocess
import sys

import pytest
import xlsxwriter
from PySide6.QtGui import QGuiApplication

TEXT = "level,site\n3.5,a\n-200,b\n1.5,a\n20,b\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "air.csv").write_text(TEXT)
    return tmp_path / "air.csv"


@pytest.fixture
def user(user, path):
    user.importer.open(path)
    user.wait()
    return user


def names(user):
    return [each.table.name for each in user.document.project.datasets]


def test_a_clean_file_opens_with_no_dialog_beside_the_open_data(user, path):
    user.importer.open(path)
    user.wait()
    assert (user.opened, user.dialog, names(user)) == ([str(path)] * 2, None, ["air", "air (2)"])
    assert user.shown(0) == ["3.5", "-200", "1.5", "20"]


def test_a_failed_or_cancelled_load_leaves_the_open_data_alone(user, path):
    before = user.document.project
    user.importer.open(path.with_name("absent.csv"))
    user.importer.open(path)
    user.tasks.queue[1].cancel()
    user.wait()
    assert user.document.project is before
    assert "There is no file" in user.failed[0]


def test_a_fix_reads_the_file_again_in_place(user):
    user.importer.apply(user.table.notices[0].fix)
    user.wait()
    assert (names(user), user.shown(0)[1]) == (["air"], "?")
    user.document.undo()
    assert user.shown(0)[1] == "-200"


def test_reading_again_loses_no_edit_and_never_writes_the_file(user, path):
    user.click_cell(0, 0)
    user.type("9\n")
    user.importer.apply(user.table.notices[0].fix)
    user.wait()
    assert [each.table["level"].text(0) for each in user.document.project.datasets] == ["9", "3.5"]
    assert path.read_text() == TEXT


def test_pasted_cells_open_and_take_fixes(user):
    QGuiApplication.clipboard().setText(" ")
    user.importer.paste()
    assert "nothing to paste" in user.failed[0]
    QGuiApplication.clipboard().setText(TEXT.replace(",", "\t"))
    user.importer.paste()
    user.wait()
    user.importer.apply(user.table.notices[0].fix)
    user.wait()
    assert (names(user), user.shown(0)[1]) == (["air", "Pasted cells"], "?")


def test_the_preview_follows_the_options(user, qtbot):
    user.importer.show_options()
    user.wait()
    assert user.field("Separator").currentText() == "Automatic: Comma"
    user.fill("Missing codes", "-200")
    qtbot.waitUntil(lambda: user.dialog.model.index(1, 0).data() == "?", timeout=60_000)
    assert user.shown(0)[1] == "-200"
    user.answer("Open with these options")
    user.wait()
    assert (user.shown(0)[1], user.document.project.dataset.options) == ("?", {"missing": ["-200"]})


def test_a_refused_file_can_be_opened_through_the_options(user, path, qtbot):
    broken = path.with_name("broken.csv")
    broken.write_text(TEXT.replace("-200", '"x'))
    user.importer.open(broken)
    user.wait()
    user.importer.show_options()
    user.wait()
    assert "line 3" in user.dialog.remarks.toPlainText()
    assert not user.dialog.open_button.isEnabled()
    user.field("Quotes enclose cells").click()
    qtbot.waitUntil(user.dialog.open_button.isEnabled, timeout=60_000)
    user.answer("Open with these options")
    user.wait()
    assert names(user) == ["air", "broken"]


def test_the_sheet_picker(user, path):
    with xlsxwriter.Workbook(path.with_name("book.xlsx")) as book:
        for name in ("first", "second"):
            book.add_worksheet(name).write_column(0, 0, [name, 1, 2])
    user.importer.open(path.with_name("book.xlsx"))
    user.wait()
    user.importer.show_options()
    user.wait()
    assert not user.field("Encoding").isVisible()
    user.field("Sheet").setCurrentText("second")
    user.answer("Open with these options")
    user.wait()
    assert (names(user), user.table.names) == (["air", "book"], ["second"])


def test_the_panels_and_samples_import_no_heavy_library():
    code = (
        "import sys, workbench.panels.data, workbench.panels.importing, engine.data.sources as sources\n"
        "[sources.Source(name).table() for name in sources.entries()]\n"
        "print(*{'pandas', 'scipy', 'numba', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
