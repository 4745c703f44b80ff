"""The plots and sheets of a topic model, and the lesson that they make together."""

import math
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.runtime.lesson import Function, Lesson, Preset
from engine.stages.documents import Corpus, largest, reading_sheet, word_list
from engine.stages.topics import (
    PRUNING,
    TOP_WORDS,
    TOPICS,
    Fit,
    Topics,
    playback,
    topic_facts,
    topic_rows,
)
from engine.text import _, listing
from engine.views import Axis, Bars, Groups, Lines, Members, Plot, Points, Shades, Sheet, tex
from engine.views.marks import Values
from engine.views.matrix import matrix_plot
from engine.views.ranked import ranked_lists

MOST_LISTED, LISTS_ACROSS, LINES_IN_ALL = 20, 5, 19
MOST_MIXTURES = 250
TOP_DOCUMENTS = 3


def _members(corpus: Corpus, topics: Topics) -> Members:
    return Members.by_code(topics.main, corpus.rows, len(topics.names))


def topic_words(corpus: Corpus, on_show: Topics) -> Plot:
    k = len(on_show.names)
    shown = min(k, MOST_LISTED)
    down = math.ceil(shown / LISTS_ACROSS)
    lines = min(TOP_WORDS, LINES_IN_ALL // down - 1)
    members, sizes = _members(corpus, on_show), on_show.sizes
    lists = [
        word_list(
            corpus, f"{name}  {sizes[topic]:.0%}", on_show.distributions[:, topic], lines, members.of(topic)
        )
        for topic, name in enumerate(on_show.names[:shown])
    ]
    chances = [
        -np.sort(-on_show.distributions[:, topic])[: len(each.texts)] for topic, each in enumerate(lists)
    ]
    held = _(
        "These words hold {share:.0%} of a topic's probability.", share=sum(map(np.sum, chances)) / shown
    )
    return ranked_lists(
        _("Topics as word distributions"),
        lists,
        lines,
        across=math.ceil(shown / down),
        details={_("P(word | topic)"): np.concatenate(chances)},
        caption=_("The first {shown} of {count}", shown=shown, count=k) if shown < k else held,
    )


def mixtures(corpus: Corpus, topics: Topics, on_show: Topics) -> Plot:
    # The finished model sets the order, so each document keeps its place during playback.
    order = np.lexsort((-topics.shares.max(axis=1), topics.main))
    order = order[np.linspace(0, len(order) - 1, min(len(order), MOST_MIXTURES)).astype(int)]
    shares = on_show.shares[order]
    x, topic = np.nonzero(shares > 0.002)
    tops, heights = shares.cumsum(axis=1)[x, topic], shares[x, topic]
    bars = Bars(
        x + 0.5,
        x + 1.5,
        tops - heights,
        tops,
        colour=Groups(topic, palette="cluster"),
        rows=corpus.rows[order[x]],
        details={_("Topic"): np.array(on_show.names)[topic], _("Topic share"): heights},
    )
    sampled = _("{shown} of {count:,}, evenly spaced", shown=len(order), count=len(corpus))
    return Plot(
        _("Documents as topic mixtures"),
        Axis(_("Documents, by main topic"), limits=(0.5, len(order) + 0.5), names=()),
        Axis(_("Topic share"), limits=(0, 1)),
        [bars],
        caption=sampled if len(order) < len(corpus) else "",
    )


def objective(fit: Fit, on_show: Topics) -> Plot:
    x, now = np.arange(len(fit.objectives)), on_show.iteration
    return Plot(
        _("Objective against iteration"),
        Axis(_("Iteration"), integer=True),
        Axis(fit.measure),
        [
            Lines(x, fit.objectives, colour="faint"),
            Lines(x[: now + 1], fit.objectives[: now + 1]),
            Points([now], [fit.objectives[now]], size=9, outlined=True),
        ],
    )


def by_class(classes: Groups | None, on_show: Topics) -> Plot | None:
    if classes is None:
        return None
    means = np.array(
        [on_show.shares[classes.codes == code].mean(axis=0) for code in range(len(classes.names))]
    )
    shades = Shades((100 * means).round(), _("Topic share (%)"), limits=(0, 100 * float(means.max())))
    return matrix_plot(_("Topics in each class"), shades, classes.names, on_show.names)


def texts(corpus: Corpus, on_show: Topics, selection: Ints) -> Sheet:
    # A share alone would favour documents of a single word, so longer ones count for more.
    length = np.diff(corpus.counts.matrix.indptr)
    typical = on_show.shares * (length / (length + 1))[:, None]
    usual = np.concatenate([largest(column, TOP_DOCUMENTS) for column in typical.T])
    results: dict[str, np.ndarray] = {
        _("Main topic"): np.array([*on_show.names, ""])[on_show.main],
        _("Topic share"): on_show.shares.max(axis=1),
    }
    caption = _("Top documents. Click a topic or word for its own.")
    return reading_sheet(corpus, selection, usual, typical.max(axis=1), results, caption)


def topic_sheet(corpus: Corpus, on_show: Topics) -> Sheet:
    members = _members(corpus, on_show)
    words = [on_show.top_words(corpus, topic) for topic in range(len(on_show.names))]
    columns: dict[str, Values] = {
        _("Topic"): on_show.names,
        _("Topic share"): on_show.sizes,
        _("Documents"): members.stop - members.start,
        _("Top words"): [listing(each, TOP_WORDS) for each in words],
    }
    return Sheet(columns, rows=members)


def sum_of_products(left: Floats, right: Floats) -> str:
    """In LaTeX, the largest term of a dot product, and its value."""
    best = int((left * right).argmax())
    rest = r" + \ldots" * (len(left) > 1)
    return rf"{tex(left[best], 3)} \cdot {tex(right[best], 3)}{rest} = {tex(float(left @ right), 3)}"


REAL_TEXT = (
    Preset(
        "chinese",
        _("Topics in Chinese"),
        _("Four topics come out, and 苹果 (apple) is a top word of both fruit and technology."),
        {"k": 4, "min_documents": 3},
        Source("short-texts-zh"),
    ),
    Preset(
        "speeches",
        _("Topics of real speeches"),
        _("Health care, energy and world peace each get a topic, with no labels given."),
        {"k": 10, "max_share": 0.15},
        Source("state-of-the-union"),
    ),
)


def topic_lesson(
    name: str,
    fit: Function,
    working: Function,
    presets: Sequence[Preset],
    main: Sequence[str] = ("k", "start"),
) -> Lesson:
    return Lesson(
        name,
        stages=[*TOPICS, fit],
        plots={
            _("Topics"): topic_words,
            _("Mixtures"): mixtures,
            _("Objective"): objective,
            _("By class"): by_class,
        },
        facts=[topic_facts],
        working=working,
        sheets={_("Texts"): texts, _("Topics"): topic_sheet},
        rows=topic_rows,
        timeline=playback,
        example=Source("short-texts"),
        defaults=PRUNING,
        presets=[*presets, *REAL_TEXT],
        main=main,
    )
