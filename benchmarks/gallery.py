"""Screenshots of the real window: every lesson, and each of its presets."""

import argparse
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path


def arguments() -> argparse.Namespace:
    from workbench.cli import assignment

    parser = argparse.ArgumentParser("scripts/gallery", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all")
    parser.add_argument("--file", help="run the lessons on this file, and leave out the presets")
    parser.add_argument("--set", type=assignment, action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--no-presets", action="store_true")
    parser.add_argument("--other-plots", action="store_true", help="also the plots that are off at first")
    parser.add_argument("--step", type=int, help="of the timeline")
    parser.add_argument("--language", choices=("en", "zh"), default="en")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--present", action="store_true")
    return parser.parse_intermixed_args()


def main() -> int:
    given = arguments()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # Imported here, since each worker process imports this module afresh.
    from engine.project.value import Setup, ViewState
    from engine.runtime.syllabus import TITLES
    from workbench.app import Shell, application, passing_preferences

    application()
    given.folder.mkdir(parents=True, exist_ok=True)
    scratch = tempfile.TemporaryDirectory()
    width, height = map(int, given.size.split("x"))
    shell = Shell(passing_preferences(scratch.name, theme=given.theme), (width, height), given.language)
    window, document, live = shell.window, shell.workspace.document, shell.workspace.live

    def save(name: str) -> None:
        shell.settle()
        if given.step is not None:
            live.look(step=given.step)
            shell.settle()
        window.grab().save(str(given.folder / f"{name}.png"))
        refusals = [each.refusal for each in (live.picture, *live.cells.values()) if each and each.refusal]
        print(given.folder / f"{name}.png", *filter(None, [live.failure, *refusals]), flush=True)

    if given.present:
        window.toggle_presenting()
    if given.file:
        shell.workspace.lesson_was_named = True
        window.importer.failed.connect(print)
        window.open(given.file)
        shell.settle()
    start = document.project
    for lesson in given.lessons or TITLES:
        document.reset(replace(start, lesson=lesson).with_settings(dict(given.set)))
        save(lesson)
        picture = live.picture
        others = [title for title in picture.outline.plots if title not in (*picture.titles, *picture.absent)]
        if given.other_plots and others:
            live.look(plots=tuple(others))
            save(f"{lesson}-others")
            live.look(plots=None)
        for preset in () if given.file or given.no_presets else picture.outline.presets:
            document.reset(start.showing(Setup(lesson, preset.data, preset.settings)))
            live.restore(ViewState(plots=preset.plots))
            save(f"{lesson}--{preset.id}")
    shell.close()
    return 0


if __name__ == "__main__":
    sys.exit(main())
