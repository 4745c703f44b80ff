"""The term-by-document matrix, and search by cosine."""

import numpy as np

from engine.algorithms.text.weights import Weights
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.stages.documents import MOST_READ, Corpus, largest, reading_sheet
from engine.stages.prepare import number_column
from engine.stages.search import LINES, SEARCH, Query, corpus_facts, document_in_focus, hits, ranking_plot
from engine.text import _
from engine.views import Axis, Fact, Groups, Image, Labels, Lines, Plot, Points, Shades, Sheet, Worked, tex
from engine.views.ranked import members_of

MATRIX_WORDS, MATRIX_DOCUMENTS = 12, 60
CURVE_WORDS, SHEET_WORDS = 12, 5000


def ranking(corpus: Corpus, classes: Groups | None, asked: Query, keyword_scores: Floats) -> Plot:
    best = largest(keyword_scores, LINES) if asked.vector.any() else hits(keyword_scores)
    return ranking_plot(corpus, classes, asked, {_("Cosine with the query"): (best, keyword_scores)})


def matrix(corpus: Corpus, weights: Weights, asked: Query, keyword_scores: Floats) -> Plot:
    documents = np.sort(largest(keyword_scores, MATRIX_DOCUMENTS))
    part = weights.matrix[documents]
    words = largest(part.sum(axis=0) + MATRIX_DOCUMENTS * (asked.vector > 0), MATRIX_WORDS)
    cells = part[:, words].toarray().T
    # Ordering words by where their weight lies brings the topics out as blocks.
    order = np.argsort(cells @ np.arange(len(documents)) / (cells.sum(axis=1) + 1e-12), kind="stable")
    shades = Shades(np.where(cells > 0, cells, np.nan)[order], _("weight"), limits=(0, float(cells.max())))
    rows = corpus.rows[documents]
    extent = (-0.5, len(documents) - 0.5, -0.5, len(words) - 0.5)
    return Plot(
        _("Term-by-document matrix A"),
        Axis(_("Document (row)"), names=[str(row + 1) for row in rows], limits=extent[:2]),
        Axis(names=[corpus.words[word] for word in words[order]], limits=extent[2:], reverse=True),
        [Image(extent, colour=shades, rows=np.tile(rows, len(words)))],
        caption=_(
            "{words} of {all_words:,} words, {documents} of {all_documents:,} documents",
            words=len(words),
            all_words=len(corpus.words),
            documents=len(documents),
            all_documents=len(corpus),
        ),
    )


def rarity(corpus: Corpus, weights: Weights, asked: Query) -> Plot:
    spread = corpus.counts.document_counts
    frequent_first = np.argsort(-corpus.counts.totals, kind="stable")
    found, places = np.unique(spread[frequent_first], return_index=True)
    one_of_each = frequent_first[places]
    others = one_of_each[np.unique(np.searchsorted(found, np.geomspace(1, found[-1], CURVE_WORDS).round()))]
    words = np.concatenate([others[~np.isin(spread[others], spread[asked.words])], asked.words])
    x, y, names = spread[words], weights.rarity[words], [corpus.words[word] for word in words]
    curve = np.geomspace(1, len(corpus), 50)
    in_query = Groups(
        np.where(asked.vector[words] > 0, 0, -1), [_("in the query")], "series", _("other words")
    )
    rows = members_of([corpus.rows_with(word) for word in words])
    return Plot(
        _("Rare words weigh more"),
        Axis(_("Documents with the word"), log=True),
        Axis(_("Weight g")),
        [
            Lines(curve, np.log(len(corpus) / curve), colour="faint"),
            Points(x, y, colour=in_query, size=8, rows=rows, details={_("Word"): names}),
            Labels(x[::-1], y[::-1], names[::-1], anchor="around"),  # the query's words get their room first
        ],
    )


def findings(corpus: Corpus, asked: Query, keyword_scores: Floats) -> list[Fact]:
    summary = _(
        "{matches:,} of {count:,} documents share a word with the query; the rest score 0.",
        matches=np.count_nonzero(keyword_scores),
        count=len(corpus),
    )
    filled = corpus.counts.matrix.nnz / (len(corpus) * len(corpus.words))
    return [
        Fact("summary", _("Summary"), summary),
        *corpus_facts(corpus, asked, keyword_scores),
        Fact("best_score", _("Best cosine"), float(keyword_scores.max())),
        Fact("density", _("Share of the matrix that is filled"), filled),
    ]


def texts(corpus: Corpus, keyword_scores: Floats, selection: Ints) -> Sheet:
    best, caption = (
        hits(keyword_scores, MOST_READ),
        _("The best matches. Click a document or word to read it."),
    )
    return reading_sheet(corpus, selection, best, keyword_scores, {_("Cosine"): keyword_scores}, caption)


def vocabulary(corpus: Corpus, weights: Weights) -> Sheet:
    words = largest(corpus.counts.totals, SHEET_WORDS)
    return Sheet(
        {
            _("Word"): [corpus.words[word] for word in words],
            _("Occurrences"): corpus.counts.totals[words].astype(int),
            _("Documents"): corpus.counts.document_counts[words],
            _("Weight g"): weights.rarity[words],
        },
        caption=_(
            "The {shown:,} most frequent of {count:,} words", shown=len(words), count=len(corpus.words)
        ),
        rows=members_of([corpus.rows_with(word) for word in words]),
    )


def working(
    corpus: Corpus, weights: Weights, asked: Query, keyword_scores: Floats, selection: Ints
) -> list[Worked]:
    document = document_in_focus(corpus, selection, keyword_scores)
    entries, counts = (each[[document]].toarray()[0] for each in (weights.matrix, corpus.counts.matrix))
    products = entries * asked.vector
    word = int((products if products.any() else entries + counts).argmax())
    g, s = tex(weights.rarity[word], 3), tex(weights.scale[document], 3)
    row = int(corpus.rows[document]) + 1
    terms = [rf"{tex(asked.vector[j], 2)} \cdot {tex(entries[j], 2)}" for j in hits(products, 3)]
    terms[2:] = [r"\ldots"] * (len(terms) > 2)
    return [
        Worked(
            _("The rarity of “{word}”", word=corpus.words[word]),
            r"g_j = \ln(d / d_j)",
            rf"\ln({len(corpus)} / {corpus.counts.document_counts[word]}) = {g}",
        ),
        Worked(
            _("Its weight in row {row}", row=row),
            r"A_{ji} = t_{ji} \cdot g_j \cdot s_i",
            rf"{counts[word]:.0f} \cdot {g} \cdot {s} = {tex(entries[word], 3)}",
        ),
        Worked(
            _("The cosine of the query and row {row}", row=row),
            r"\cos(q, A_i) = \sum_j q_j A_{ji}",
            " = ".join(filter(None, [" + ".join(terms), tex(keyword_scores[document], 2)])),
        ),
    ]


def per_row(table: Table, corpus: Corpus, keyword_scores: Floats) -> list[Column]:
    return [number_column("score", keyword_scores, corpus.rows, len(table))]


LESSON = Lesson(
    "tfidf",
    stages=SEARCH,
    plots={_("Ranking"): ranking, _("Matrix A"): matrix, _("Word rarity"): rarity},
    facts=[findings],
    working=working,
    sheets={_("Texts"): texts, _("Vocabulary"): vocabulary},
    rows=per_row,
    example=Source("short-texts"),
    example_settings={"query": "brain scan of a patient"},
    main=("query", "stop_words", "min_documents"),
    presets=[
        Preset(
            "synonym",
            _("A synonym is missed"),
            _("“MRI” scores 0 against “magnetic resonance imaging”: they share no word."),
            {"query": "MRI"},
        ),
        Preset(
            "ambiguous",
            _("One word, two meanings"),
            _("“mining” mixes documents on coal with documents on data."),
            {"query": "mining"},
        ),
        Preset(
            "stop-words",
            _("Keep the stop words"),
            _("Most documents now match “the”, but it weighs so little that “coal” still decides."),
            {"query": "the coal", "stop_words": False},
        ),
        Preset(
            "chinese-synonym",
            _("Chinese: a synonym is missed"),
            _("医生 and 大夫 both mean doctor, yet the documents with 大夫 score 0."),
            {"query": "医生"},
            Source("short-texts-zh"),
        ),
        Preset(
            "chinese-ambiguous",
            _("Chinese: two meanings"),
            _("苹果 (apple) mixes the fruit with the maker of phones."),
            {"query": "苹果"},
            Source("short-texts-zh"),
        ),
        Preset(
            "speeches",
            _("Search real speeches"),
            _("Among hundreds of paragraphs, those that hold both words come first."),
            {"query": "nuclear weapons"},
            Source("state-of-the-union"),
        ),
    ],
)
